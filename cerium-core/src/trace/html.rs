//! A trace as one page. It has no script and loads nothing, so it can be mailed or handed in.

use std::collections::BTreeMap;
use std::time::Duration;

use super::svg::Window;
use super::{DmaCost, Span, Trace};

/// A long trace is drawn from its end, where it is warm, as far back as these limits allow.
const DRAWN_BATCHES: usize = 8;
const DRAWN_SPANS: usize = 4000;

/// A colour for each task name.
pub(super) struct Palette(BTreeMap<&'static str, usize>);

impl Palette {
    pub fn colour(&self, name: &str) -> String {
        // Steps of the golden angle keep neighbours apart.
        format!("hsl({} 65% 72%)", (210 + self.0.get(name).unwrap_or(&0) * 137) % 360)
    }
}

impl Trace {
    /// The trace as a page: the timeline, each store's use, the graph, the critical path, and estimates.
    pub fn to_html(&self) -> String {
        let mut palette = Palette(BTreeMap::new());
        for span in &self.spans {
            let next = palette.0.len();
            palette.0.entry(self.name(span)).or_insert(next);
        }
        let critical = self.critical_path();
        let fits = |first: &usize| {
            self.spans_of(self.batches[*first].nodes.start..self.nodes.len()).len() <= DRAWN_SPANS
        };
        let last = self.batches.len().saturating_sub(1);
        let first = (self.batches.len().saturating_sub(DRAWN_BATCHES)..last).find(fits).unwrap_or(last);
        let start = self.batches[..first].last().map_or(Duration::ZERO, |batch| batch.end);
        let end = self.batches.last().map_or(self.duration, |batch| batch.end);
        let batches = &self.batches[first..];
        let window =
            Window { trace: self, batches, time: start..end, palette: &palette, critical: &critical };
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            duration = self.duration,
            workers = self.workers,
            spans = self.spans.len(),
            batches = self.batches.len(),
            drawn = batches.len(),
            serial = share(self.serial_time(), self.duration),
            cut_short = if self.cut_short { " The trace filled up, and leaves the rest out." } else { "" },
            timeline = window.timeline(),
            stores = window.stores(),
            graph = window.graph(),
            tasks = self.task_table(self.spans.iter(), self.spans.iter().map(Span::duration).sum(), &palette),
            lanes = self.lane_table(),
            path_share = share(critical.iter().map(|span| span.duration()).sum(), self.duration),
            path = self.task_table(critical.iter().copied(), self.duration, &palette),
            estimates = self.estimate_table(),
            cell = self.cell_table(),
            overlap = if self.events.is_empty() {
                " This trace is not detailed, so every transfer blocks."
            } else {
                ""
            },
        )
    }

    fn task_table<'a>(
        &self,
        spans: impl Iterator<Item = &'a Span>,
        whole: Duration,
        palette: &Palette,
    ) -> String {
        let mut by_name: BTreeMap<(usize, &str), Totals> = BTreeMap::new();
        for span in spans {
            by_name.entry((palette.0[self.name(span)], self.name(span))).or_default().add(span);
        }
        let rows = by_name.into_iter().map(|((_, name), totals)| {
            totals_row(
                format!(r#"<i style="background:{}"></i>{}"#, palette.colour(name), escape(name)),
                &totals,
                whole,
            )
        });
        table(["task", "runs", "time", "longest", "got", "put", "transfers", "store's peak"], rows)
    }

    fn lane_table(&self) -> String {
        let mut lanes = vec![Totals::default(); self.workers + 1];
        self.spans.iter().for_each(|span| lanes[span.lane].add(span));
        let rows = lanes
            .iter()
            .enumerate()
            .map(|(lane, totals)| totals_row(self.lane_name(lane), totals, self.duration));
        table(["core", "tasks", "busy", "longest", "got", "put", "transfers", "store's peak"], rows)
    }

    fn estimate_table(&self) -> String {
        let rows = [1, 2, 4, 6, 8, 16, 32, 64].into_iter().map(|spes| {
            let estimate = self.estimate(spes);
            let meter = format!(r#"<meter max="{spes}" value="{:.2}"></meter>"#, estimate.speed_up);
            [spes.to_string(), format!("{:.1?}", estimate.time), format!("{:.2}×", estimate.speed_up), meter]
        });
        table(["SPEs", "estimated time", "estimated speed-up", "efficiency"], rows)
    }

    fn cell_table(&self) -> String {
        let estimate = self.estimate_with_dma(6, DmaCost::CELL);
        let rows = estimate.spes.iter().enumerate().map(|(index, spe)| {
            let [busy, wait, idle] =
                [spe.busy, spe.dma_wait, spe.idle].map(|time| percent(time, estimate.time));
            [format!("SPE {index}"), busy, wait, idle]
        });
        table(["estimate", "busy", "waiting for DMA", "idle"], rows)
    }
}

#[derive(Clone, Default)]
struct Totals {
    spans: usize,
    time: Duration,
    longest: Duration,
    get_bytes: u64,
    put_bytes: u64,
    transfers: u64,
    peak: usize,
}

impl Totals {
    fn add(&mut self, span: &Span) {
        self.spans += 1;
        self.time += span.duration();
        self.longest = self.longest.max(span.duration());
        self.get_bytes += span.get_bytes;
        self.put_bytes += span.put_bytes;
        self.transfers += span.transfers;
        self.peak = self.peak.max(span.store_bytes);
    }
}

fn totals_row(label: String, totals: &Totals, whole: Duration) -> [String; 8] {
    [
        label,
        totals.spans.to_string(),
        share(totals.time, whole),
        format!("{:.1?}", totals.longest),
        bytes(totals.get_bytes),
        bytes(totals.put_bytes),
        totals.transfers.to_string(),
        bytes(totals.peak as u64),
    ]
}

fn share(time: Duration, whole: Duration) -> String {
    format!("{time:.1?} ({})", percent(time, whole))
}

/// The cells are markup already.
fn table<const N: usize>(heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let body: String = rows.map(|cells| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))).collect();
    format!("<table><tr><th>{}</th></tr>\n{body}</table>", heads.join("</th><th>"))
}

fn percent(part: Duration, whole: Duration) -> String {
    format!("{:.0}%", if whole.is_zero() { 0.0 } else { 100.0 * part.div_duration_f64(whole) })
}

pub(super) fn bytes(count: u64) -> String {
    match count {
        ..1024 => format!("{count} B"),
        1024..0x10_0000 => format!("{:.1} KB", count as f64 / 1024.0),
        _ => format!("{:.1} MB", count as f64 / f64::from(0x10_0000)),
    }
}

/// Makes a user's text safe between tags. None is ever put in an attribute.
pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
