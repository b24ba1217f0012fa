use super::*;
use std::f32::consts::FRAC_PI_2;

fn drawn(sprite: &Sprite, at: Vec2, style: SpriteStyle) -> Painted {
    painted(|canvas| canvas.sprite_with(sprite, at, &style))
}

/// Two by two texels, whose blues are 1, 2, 3 and 4.
fn four() -> Sprite {
    Sprite::new(&Tapestry::from_rows(2, 2, |y| [1, 2].map(|x| [0, 0, 2 * y as u8 + x, 255])).unwrap())
}

#[test]
fn it_matches_a_plain_sampler_at_any_turn_and_enlargement() {
    let random = &mut fastrand::Rng::with_seed(5);
    let texture = noise(random, 260, 190);
    let (rgba, corner, size) = (texture.to_rgba(), vec2(11.0, 5.0), vec2(240.0, 170.0));
    let sprite = Sprite::new(&texture).part([11, 5], [240, 170]);
    let texel = |at: Vec2| {
        let at = (at.floor().clamp(Vec2::ZERO, size - 1.0) + corner).as_ivec2();
        let bytes = &rgba[4 * (at.y * 260 + at.x) as usize..];
        f32::from(bytes[2]) * f32::from(bytes[3]) / (255.0 * 255.0)
    };
    for case in 0..24 {
        let filter = [Filter::Nearest, Filter::Bilinear][case % 2];
        let turn = if case % 3 == 0 { 0.0 } else { random.f32() * 7.0 };
        let scale =
            if case < 6 { Vec2::ONE } else { 0.72 + vec2(random.f32(), random.f32()).powf(4.0) * 3.0 };
        let at = vec2(90.0, 60.0) + if case < 2 { 0.0 } else { random.f32() * 30.0 };
        for (pixel, blue) in
            drawn(&sprite, at, SpriteStyle { turn, scale, filter, ..SpriteStyle::default() }).blues()
        {
            let place = Vec2::from_angle(-turn).rotate(pixel - at) / scale + size / 2.0;
            let (margin, share) = ((place.min(size - place) * scale).min_element(), (place - 0.5).fract_gl());
            let row = |y: f32| {
                texel(place + vec2(-0.5, y)) * (1.0 - share.x) + texel(place + vec2(0.5, y)) * share.x
            };
            let expected = match filter {
                _ if margin < -0.5 => 0.0,
                _ if margin < 0.5 => continue,
                Filter::Nearest if (share - 0.5).abs().min_element() < 0.01 => continue,
                Filter::Nearest => texel(place),
                Filter::Bilinear => row(-0.5) * (1.0 - share.y) + row(0.5) * share.y,
            };
            assert!((blue - expected).abs() < 0.012, "case {case} at {pixel}: {blue} for {expected}");
        }
    }
}

#[test]
fn it_flips_turns_and_aligns() {
    let corners = |style: SpriteStyle| {
        let style = SpriteStyle { scale: style.scale * 10.0, filter: Filter::Nearest, ..style };
        let pixels = drawn(&four(), vec2(64.0, 64.0), style);
        [(59, 59), (69, 59), (59, 69), (69, 69)].map(|(x, y)| pixels.at(x, y))
    };
    let plain = SpriteStyle::default();
    assert_eq!(corners(plain), [1, 2, 3, 4]);
    assert_eq!(corners(SpriteStyle { flip_x: true, ..plain }), [2, 1, 4, 3]);
    assert_eq!(corners(SpriteStyle { flip_y: true, ..plain }), [3, 4, 1, 2]);
    assert_eq!(corners(SpriteStyle { scale: vec2(-1.0, 1.0), ..plain }), [2, 1, 4, 3]);
    assert_eq!(corners(SpriteStyle { turn: FRAC_PI_2, ..plain }), [3, 1, 4, 2]);
    assert_eq!(corners(SpriteStyle { align: Align::TopLeft, ..plain }), [0, 0, 0, 1]);
    assert_eq!(corners(SpriteStyle { align: Align::Bottom, turn: FRAC_PI_2, ..plain }), [0, 3, 0, 4]);
}

#[test]
fn a_cell_of_a_sheet_shows_nothing_of_its_neighbours() {
    for index in 0..6 {
        let style = SpriteStyle { scale: Vec2::splat(30.0), ..SpriteStyle::default() };
        let pixels = drawn(&four().cell(index, [2, 2]), vec2(60.3, 60.3), style);
        assert_eq!(pixels.0.iter().filter(|&&pixel| pixel == index as u32 % 4 + 1).count(), 900);
    }
    assert_eq!(four().part([1, 5], [9, 9]).size(), vec2(1.0, 0.0));
}

#[test]
fn tiles_meet_without_a_seam_at_any_place() {
    let tile = Sprite::new(&Tapestry::new(8, 8, &[255; 256]).unwrap());
    let style = SpriteStyle { scale: Vec2::splat(1.3), tint: WHITE.with_w(0.2), ..SpriteStyle::default() };
    let pixels = painted(|canvas| {
        for index in 0..22 * 16 {
            canvas.sprite_with(&tile, vec2((index % 22) as f32, (index / 22) as f32) * 10.4 - 0.37, &style);
        }
    });
    assert!(pixels.0.iter().all(|&pixel| pixel == 0x333333));
}

#[test]
fn a_shrunken_sprite_is_averaged_and_its_clear_texels_lend_no_colour() {
    let stripes = |_| (0..256).map(|x| if x % 2 == 0 { [0, 0, 200, 255] } else { [255, 0, 0, 0] });
    let sprite = Sprite::new(&Tapestry::from_rows(256, 256, stripes).unwrap());
    let pixels =
        drawn(&sprite, vec2(60.0, 60.0), SpriteStyle { scale: Vec2::splat(0.23), ..SpriteStyle::default() });
    assert!((35..85).all(|x| pixels.at(x, 60) == 100));
}
