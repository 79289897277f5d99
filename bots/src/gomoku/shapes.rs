//! Classifies the line that a new stone would make, from the four points on each side of it.

use std::sync::LazyLock;

/// An open line can grow at both ends; a capped one has a stone or the edge in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Nothing,
    CappedTwo,
    OpenTwo,
    CappedThree,
    OpenThree,
    CappedFour,
    OpenFour,
    Five,
}

/// One side's stones along a line, as a bit for each. Points beyond the edge are set for both
/// sides.
pub type Neighbours = u8;

/// The bit for the point `steps` away, which is from -4 to 4 but not 0.
pub fn bit(steps: i64) -> Neighbours {
    1 << (steps + if steps < 0 { 4 } else { 3 })
}

/// The shape for every arrangement of own and blocked neighbours.
pub struct Shapes(Vec<Shape>);

pub static SHAPES: LazyLock<Shapes> = LazyLock::new(|| {
    let mut shapes = Shapes(vec![Shape::Nothing; 1 << 16]);
    for blocked in 0..=u8::MAX {
        // A shape is named for what one more stone makes of it, so fuller lines come first.
        for own in (0..=u8::MAX).rev().filter(|own| own & blocked == 0) {
            shapes.0[Shapes::index(own, blocked)] = shapes.derive(own, blocked);
        }
    }
    shapes
});

impl Shapes {
    fn index(own: Neighbours, others: Neighbours) -> usize {
        usize::from(others) << 8 | usize::from(own & !others)
    }

    pub fn get(&self, own: Neighbours, others: Neighbours) -> Shape {
        self.0[Shapes::index(own, others)]
    }

    fn derive(&self, own: Neighbours, blocked: Neighbours) -> Shape {
        if (own << 4).leading_ones() + (own >> 4).trailing_ones() >= 4 {
            return Shape::Five;
        }
        let empty = (0..8).map(|at| 1 << at).filter(|point| (own | blocked) & point == 0);
        let grown = empty.map(|point| self.get(own | point, blocked));
        match grown.clone().max() {
            Some(Shape::Five) if grown.filter(|&shape| shape == Shape::Five).count() > 1 => {
                Shape::OpenFour
            }
            Some(Shape::Five) => Shape::CappedFour,
            Some(Shape::OpenFour) => Shape::OpenThree,
            Some(Shape::CappedFour) => Shape::CappedThree,
            Some(Shape::OpenThree) => Shape::OpenTwo,
            Some(Shape::CappedThree) => Shape::CappedTwo,
            _ => Shape::Nothing,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_have_their_usual_names() {
        let lines = [
            ("..xx*xx..", Shape::Five),
            ("..xx*x...", Shape::OpenFour),
            (".oxx*x...", Shape::CappedFour),
            ("..x.*x...", Shape::OpenThree),
            (".oxx*....", Shape::CappedThree),
            ("....*x...", Shape::OpenTwo),
            (".oxx*xo..", Shape::Nothing),
        ];
        for (line, expected) in lines {
            let stones = |mark| (-4..).zip(line.chars()).filter(move |&(_, c)| c == mark);
            let [own, others] =
                ['x', 'o'].map(|mark| stones(mark).map(|(steps, _)| bit(steps)).sum());
            assert_eq!(SHAPES.get(own, others), expected, "{line}");
        }
    }
}
