//! A trace as JSON in the Trace Event format, which Perfetto opens.

use std::ops::Range;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Direction, Dma, Span, Trace};

impl Trace {
    /// The trace as JSON for Perfetto: a track for each SPE with its tasks, transfers and waits, and a counter
    /// for each store.
    pub fn to_json(&self) -> String {
        let mut text = String::from("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
        text += &json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "Cerium"}}).to_string();
        let mut emit = |event: Value| text.extend([",\n", &event.to_string()]);
        for lane in 0..=self.workers {
            let name = self.lane_name(lane);
            emit(
                json!({"ph": "M", "pid": 1, "tid": lane + 1, "name": "thread_name", "args": {"name": name}}),
            );
        }
        for stretch in self.serial_stretches() {
            emit(slice("serial", "ppe", self.workers, stretch));
        }
        for batch in &self.batches {
            emit(slice("wait", "wait", self.workers, batch.wait..batch.end));
            let mut spans: Vec<&Span> = self.spans_of(batch.nodes.clone()).iter().collect();
            spans.sort_by_key(|span| span.start);
            let mut free_since = vec![batch.start; self.workers];
            for span in spans {
                if let Some(since) = free_since.get_mut(span.lane) {
                    emit(slice("wait", "wait", span.lane, std::mem::replace(since, span.end)..span.start));
                }
                self.span_events(span, &mut emit);
            }
            for (lane, since) in free_since.into_iter().enumerate() {
                emit(slice("wait", "wait", lane, since..batch.end));
            }
        }
        text + "\n]}\n"
    }

    fn span_events(&self, span: &Span, emit: &mut impl FnMut(Value)) {
        let mut task = slice(self.name(span), "task", span.lane, span.start..span.end);
        task["args"] = json!({
            "instance": span.instance,
            "get_bytes": span.get_bytes,
            "put_bytes": span.put_bytes,
            "transfers": span.transfers,
            "store_bytes": span.store_bytes,
        });
        emit(task);
        let counter = format!("{} store", self.lane_name(span.lane));
        for (at, bytes) in [(span.start, span.store_bytes), (span.end, 0)] {
            emit(json!({"ph": "C", "pid": 1, "name": counter, "ts": micros(at), "args": {"bytes": bytes}}));
        }
        for event in self.events(span) {
            let (name, args) = match event.what {
                Dma::Transfer { direction, bytes, tag } => (
                    if direction == Direction::Get { "get" } else { "put" },
                    json!({"bytes": bytes, "tag": tag}),
                ),
                Dma::Wait { tag } => ("wait for tag", json!({"tag": tag})),
            };
            let (tid, ts) = (span.lane + 1, micros(event.at));
            emit(
                json!({"ph": "i", "pid": 1, "tid": tid, "cat": "dma", "name": name, "ts": ts, "args": args}),
            );
        }
    }
}

fn slice(name: &str, category: &str, lane: usize, time: Range<Duration>) -> Value {
    let (ts, dur) = (micros(time.start), micros(time.end.saturating_sub(time.start)));
    json!({"ph": "X", "pid": 1, "tid": lane + 1, "cat": category, "name": name, "ts": ts, "dur": dur})
}

fn micros(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1000.0
}
