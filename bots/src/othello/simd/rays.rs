//! The four lines through each square: its row, its column and its two diagonals.

/// The squares seen from one square along each line, towards h8 and towards a1.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Rays {
    pub rising: [u64; 4],
    pub falling: [u64; 4],
}

pub static RAYS: [Rays; 64] = {
    let mut rays = [Rays { rising: [0; 4], falling: [0; 4] }; 64];
    let mut square = 0;
    while square < 64 {
        rays[square] = Rays { rising: rays_from(square, 1), falling: rays_from(square, -1) };
        square += 1;
    }
    rays
};

const fn rays_from(square: usize, way: i32) -> [u64; 4] {
    [ray(square, way, 0), ray(square, 0, way), ray(square, -way, way), ray(square, way, way)]
}

const fn ray(square: usize, dx: i32, dy: i32) -> u64 {
    match (square as i32 % 8 + dx, square as i32 / 8 + dy) {
        (x @ 0..8, y @ 0..8) => 1 << (y * 8 + x) | ray((y * 8 + x) as usize, dx, dy),
        _ => 0,
    }
}
