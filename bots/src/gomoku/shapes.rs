//! Classifies the line that a new stone would make, from the four points on each side of it.

use std::sync::LazyLock;

/// An open line can grow at both ends; a capped one has a stone or the edge in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineShape {
    Nothing,
    CappedTwo,
    OpenTwo,
    CappedThree,
    OpenThree,
    CappedFour,
    OpenFour,
    Five,
}

/// One side's stones along a line, as a bit for each. Beyond the edge, both sides have the bit.
pub type Neighbours = u8;

/// The bit for the point `steps` away, which is from -4 to 4 but not 0.
pub fn bit(steps: i64) -> Neighbours {
    1 << (steps + if steps < 0 { 4 } else { 3 })
}

/// The shape for every arrangement of own and blocked neighbours.
pub struct Shapes(Vec<LineShape>);

pub static SHAPES: LazyLock<Shapes> = LazyLock::new(|| {
    let mut shapes = Shapes(vec![LineShape::Nothing; 1 << 16]);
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

    pub fn get(&self, own: Neighbours, others: Neighbours) -> LineShape {
        self.0[Shapes::index(own, others)]
    }

    fn derive(&self, own: Neighbours, blocked: Neighbours) -> LineShape {
        if (own << 4).leading_ones() + (own >> 4).trailing_ones() >= 4 {
            return LineShape::Five;
        }
        let empty = (0..8).map(|at| 1 << at).filter(|point| (own | blocked) & point == 0);
        let grown = empty.map(|point| self.get(own | point, blocked));
        match grown.clone().max() {
            Some(LineShape::Five)
                if grown.filter(|&shape| shape == LineShape::Five).count() > 1 =>
            {
                LineShape::OpenFour
            }
            Some(LineShape::Five) => LineShape::CappedFour,
            Some(LineShape::OpenFour) => LineShape::OpenThree,
            Some(LineShape::CappedFour) => LineShape::CappedThree,
            Some(LineShape::OpenThree) => LineShape::OpenTwo,
            Some(LineShape::CappedThree) => LineShape::CappedTwo,
            _ => LineShape::Nothing,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_have_their_usual_names() {
        let lines = [
            ("..xx*xx..", LineShape::Five),
            ("..xx*x...", LineShape::OpenFour),
            (".oxx*x...", LineShape::CappedFour),
            ("..x.*x...", LineShape::OpenThree),
            (".oxx*....", LineShape::CappedThree),
            ("....*x...", LineShape::OpenTwo),
            (".oxx*xo..", LineShape::Nothing),
        ];
        for (line, expected) in lines {
            let stones = |mark| (-4..).zip(line.chars()).filter(move |&(_, c)| c == mark);
            let [own, others] =
                ['x', 'o'].map(|mark| stones(mark).map(|(steps, _)| bit(steps)).sum());
            assert_eq!(SHAPES.get(own, others), expected, "{line}");
        }
    }
}
