//! The plot of `scale`: a column for each texture size, with frames a second above DMA bytes.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use crate::scale::{DISTANCES, Point, SIDES};
use crate::timing::Round;

const OFF: RGBColor = RGBColor(213, 94, 0);
const ON: RGBColor = RGBColor(0, 114, 178);

pub fn draw(points: &[Point], file: &Path) -> Result<()> {
    let page = SVGBackend::new(file, (1200, 560)).into_drawing_area();
    page.fill(&WHITE)?;
    let rate: fn(Round) -> f64 = |round| 1e3 / round.ms;
    let measures = [("frames a second", rate), ("DMA MB a frame", |round| round.dma_bytes as f64 / 1e6)];
    let panels = page.split_evenly((measures.len(), SIDES.len()));
    for ((label, measure), row) in measures.into_iter().zip(panels.chunks(SIDES.len())) {
        let top = points.iter().flat_map(|point| [point.off, point.on]).map(measure).fold(0.0, f64::max);
        for (side, panel) in SIDES.into_iter().zip(row) {
            let distances = (DISTANCES[0] / 1.3..DISTANCES[DISTANCES.len() - 1] * 1.3).log_scale();
            let mut chart = ChartBuilder::on(panel)
                .caption(format!("{side}x{side} texture"), ("sans-serif", 18))
                .margin(10)
                .x_label_area_size(40)
                .y_label_area_size(55)
                .build_cartesian_2d(distances.with_key_points(DISTANCES.into()), 0.0..top * 1.05)?;
            let plain = |number: &f64| number.to_string();
            chart
                .configure_mesh()
                .x_desc("distance")
                .y_desc(label)
                .x_label_formatter(&plain)
                .y_label_formatter(&plain)
                .y_labels(6)
                .label_style(("sans-serif", 15))
                .max_light_lines(0)
                .draw()?;
            for (name, colour, scale) in [("scale off", OFF, false), ("scale on", ON, true)] {
                let own = points.iter().filter(|point| point.side == side);
                let line =
                    own.map(|point| (point.distance, measure(if scale { point.on } else { point.off })));
                let style = colour.filled().stroke_width(2);
                chart
                    .draw_series(LineSeries::new(line, style).point_size(3))?
                    .label(name)
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
            }
            if (label, side) == (measures[1].0, SIDES[0]) {
                chart
                    .configure_series_labels()
                    .position(SeriesLabelPosition::MiddleLeft)
                    .label_font(("sans-serif", 15))
                    .draw()?;
            }
        }
    }
    Ok(page.present()?)
}
