//! The page's drawings: the timeline, the stores' use, and the graph.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

use super::html::{Palette, bytes, escape};
use super::{Batch, Span, Trace};
use crate::LOCAL_STORE_BYTES;

const WIDTH: f64 = 1200.0;
/// The room for labels on the left.
const MARGIN: f64 = 60.0;
const LANE: f64 = 34.0;
const BAR: f64 = 24.0;

/// Spans that together are narrower than this are drawn as one, which bounds the page's size.
const THINNEST: f64 = 0.25;

/// The part of a trace that is drawn: some batches in a row, each with the PPE's time before it.
pub(super) struct Window<'a> {
    pub trace: &'a Trace,
    pub batches: &'a [Batch],
    pub time: Range<Duration>,
    pub palette: &'a Palette,
    pub critical: &'a [&'a Span],
}

/// Tasks of one name, at one depth of the graph.
#[derive(Default)]
struct Group {
    tasks: usize,
    instances: usize,
    time: Duration,
    critical: bool,
}

impl Window<'_> {
    fn x(&self, time: Duration) -> f64 {
        let length = (self.time.end - self.time.start).max(Duration::from_nanos(1));
        MARGIN + (WIDTH - MARGIN) * time.saturating_sub(self.time.start).div_duration_f64(length).min(1.0)
    }

    fn nodes(&self) -> Range<usize> {
        let ends = self.batches.first().zip(self.batches.last());
        ends.map_or(0..0, |(first, last)| first.nodes.start..last.nodes.end)
    }

    fn bar(&self, time: Range<Duration>, y: f64, height: f64, paint: &str, title: &str) -> String {
        let (x, width) = (self.x(time.start), (self.x(time.end) - self.x(time.start)).max(THINNEST));
        format!(
            r#"<rect x="{x:.2}" y="{y:.1}" width="{width:.2}" height="{height:.1}" {paint}><title>{title}</title></rect>"#
        )
    }

    /// Draws a row for each of the first `lanes` lanes. `draw` gets a span, and the top of its row.
    fn rows(&self, lanes: usize, draw: impl Fn(&Span, Range<Duration>, f64) -> String) -> String {
        let mut spans: Vec<&Span> =
            self.trace.spans_of(self.nodes()).iter().filter(|span| span.lane < lanes).collect();
        spans.sort_by_key(|span| (span.lane, span.start));
        let mut body = String::new();
        for lane in 0..lanes {
            let (y, name) = (lane as f64 * LANE, self.trace.lane_name(lane));
            body += &format!(r#"<text y="{}">{name}</text>"#, y + 17.0);
            body += &self.bar(self.time.clone(), y, BAR, r#"class="idle""#, "idle");
        }
        let mut rest = &spans[..];
        while let [first, others @ ..] = rest {
            let beside =
                |span: &&&Span| span.lane == first.lane && self.x(span.end) - self.x(first.start) < THINNEST;
            let merged = others.iter().take_while(beside).count();
            body += &draw(first, first.start..rest[merged].end, first.lane as f64 * LANE);
            rest = &others[merged..];
        }
        for (tick, anchor) in (0..).zip(["start", "middle", "middle", "middle", "end"]) {
            let time = self.time.start + (self.time.end - self.time.start) * tick / 4;
            let (x, y) = (self.x(time), lanes as f64 * LANE + 8.0);
            body += &format!(
                r#"<text x="{x:.1}" y="{y}" text-anchor="{anchor}">{:.1?}</text>"#,
                time - self.time.start
            );
        }
        body
    }

    fn describe(&self, span: &Span) -> String {
        format!(
            "{} [{}]: {:.1?}; got {} and put {} in {} transfers; {} of the store",
            escape(self.trace.name(span)),
            span.instance,
            span.duration(),
            bytes(span.get_bytes),
            bytes(span.put_bytes),
            span.transfers,
            bytes(span.store_bytes as u64),
        )
    }

    pub fn timeline(&self) -> String {
        let ppe = self.trace.workers;
        let mut body = self.rows(ppe + 1, |span, time, y| {
            let paint = format!(r#"class="task" fill="{}""#, self.palette.colour(self.trace.name(span)));
            self.bar(time, y, BAR, &paint, &self.describe(span))
        });
        for stretch in self.trace.serial_stretches().filter(|stretch| self.time.contains(&stretch.start)) {
            let title = format!("the PPE alone: {:.1?}", stretch.end - stretch.start);
            body += &self.bar(stretch, ppe as f64 * LANE, BAR, r#"class="serial""#, &title);
        }
        let mut drawn = BTreeSet::new();
        for span in self.critical.iter().filter(|span| self.nodes().contains(&span.task)) {
            if drawn.insert((span.lane, (self.x(span.end) / THINNEST) as u32)) {
                let y = span.lane as f64 * LANE + BAR + 1.0;
                body += &self.bar(span.start..span.end, y, 4.0, r#"class="critical""#, &self.describe(span));
            }
        }
        picture("timeline", WIDTH, (ppe + 1) as f64 * LANE + 14.0, &body)
    }

    pub fn stores(&self) -> String {
        let body = self.rows(self.trace.workers, |span, time, y| {
            let height = BAR * span.store_bytes as f64 / LOCAL_STORE_BYTES as f64;
            let paint = format!(r#"fill="{}""#, self.palette.colour(self.trace.name(span)));
            self.bar(time, y + BAR - height, height, &paint, &self.describe(span))
        });
        picture("stores", WIDTH, self.trace.workers as f64 * LANE + 14.0, &body)
    }

    /// Columns are depths. Each batch starts a new one, behind a dashed line for the wait.
    pub fn graph(&self) -> String {
        const COLUMNS: usize = 48;
        const BOX: [f64; 2] = [126.0, 44.0];
        const STEP: [f64; 2] = [162.0, 56.0];
        let Layout { groups, edges, waits } = self.lay_out();
        let mut rows = [0; COLUMNS];
        let mut corners = BTreeMap::new();
        let (mut boxes, mut lines) = (String::new(), String::new());
        for (&(column, name), group) in groups.iter().filter(|(key, _)| key.0 < COLUMNS) {
            let (x, y) = (column as f64 * STEP[0] + 2.0, f64::from(rows[column]) * STEP[1] + 2.0);
            rows[column] += 1;
            corners.insert((column, name), (x, y + BOX[1] / 2.0));
            let class = if group.critical { "node on-path" } else { "node" };
            let (colour, short) =
                (self.palette.colour(name), escape(&name.chars().take(15).collect::<String>()));
            boxes += &format!(
                r#"<g class="{class}" transform="translate({x} {y})"><title>{}: {} submitted</title>
<rect width="{}" height="{}" rx="6" fill="{colour}"/><text x="8" y="18">{short}</text>
<text x="8" y="35">{} × {:.1?}</text></g>"#,
                escape(name),
                group.tasks,
                BOX[0],
                BOX[1],
                group.instances,
                group.time.div_f64(group.instances.max(1) as f64),
            );
        }
        for (&(x0, y0), &(x1, y1)) in edges.iter().filter_map(|(a, b)| corners.get(a).zip(corners.get(b))) {
            let x0 = x0 + BOX[0];
            lines += &format!(
                r#"<path class="edge" d="M{x0} {y0}C{} {y0} {} {y1} {x1} {y1}"/>"#,
                x0 + 20.0,
                x1 - 20.0
            );
        }
        let height = f64::from(rows.into_iter().max().unwrap_or(0)) * STEP[1];
        for column in waits.into_iter().filter(|&column| column < COLUMNS) {
            lines += &format!(r#"<path class="wait" d="M{} 0V{height}"/>"#, column as f64 * STEP[0] - 16.0);
        }
        let columns = groups.keys().next_back().map_or(0, |key| key.0 + 1);
        let graph = picture("graph", columns.min(COLUMNS) as f64 * STEP[0], height, &(lines + &boxes));
        if columns > COLUMNS {
            format!("{graph}<p>The first {COLUMNS} of {columns} columns.</p>")
        } else {
            graph
        }
    }

    fn lay_out(&self) -> Layout {
        let trace = self.trace;
        let critical: BTreeSet<usize> = self.critical.iter().map(|span| span.task).collect();
        let (mut layout, mut waits, mut first_column) = (Layout::default(), trace.waits(), 0);
        // The groups that lead to each node. A join passes its own on.
        let mut before: BTreeMap<usize, BTreeSet<Key>> = BTreeMap::new();
        for batch in self.batches {
            layout.waits.extend(Some(first_column).filter(|&column| column > 0));
            for node in trace.in_order(batch.nodes.clone(), &mut waits) {
                let mut leads = before.remove(&node).unwrap_or_default();
                if let Some(name) = trace.nodes[node].name {
                    let key = (leads.last().map_or(first_column, |lead| lead.0 + 1), name);
                    layout.edges.extend(leads.iter().map(|&lead| (lead, key)));
                    let (group, spans) =
                        (layout.groups.entry(key).or_default(), trace.spans_of(node..node + 1));
                    group.tasks += 1;
                    group.instances += spans.len();
                    group.time += spans.iter().map(Span::duration).sum::<Duration>();
                    group.critical |= critical.contains(&node);
                    leads = BTreeSet::from([key]);
                }
                trace
                    .successors(node)
                    .iter()
                    .for_each(|&next| before.entry(next).or_default().extend(&leads));
            }
            first_column = layout.groups.keys().next_back().map_or(0, |key| key.0 + 1);
        }
        layout
    }
}

/// A group's column and name.
type Key = (usize, &'static str);

#[derive(Default)]
struct Layout {
    groups: BTreeMap<Key, Group>,
    edges: BTreeSet<(Key, Key)>,
    /// The columns at which a batch begins.
    waits: Vec<usize>,
}

fn picture(id: &str, width: f64, height: f64, body: &str) -> String {
    format!(
        r#"<div class="scroll"><svg id="{id}" role="img" aria-label="{id}" width="{width}" viewBox="0 0 {width} {height}">
{body}</svg></div>"#
    )
}
