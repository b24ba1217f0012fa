//! Estimates and the critical path, on traces whose times are made up, so that the answers are exact.

use std::time::Duration;

use super::{Batch, Direction, Dma, DmaCost, DmaEvent, Node, Span, Trace};
use crate::Place;

fn micros(count: u64) -> Duration {
    Duration::from_micros(count)
}

/// One batch after `serial` microseconds on the PPE. Each task is its instances' times, and its successors.
fn trace(serial: u64, tasks: &[(&[u64], &[usize])]) -> Trace {
    let (mut trace, start) = (Trace { workers: 1, ..Trace::default() }, micros(serial));
    let mut now = start;
    for (task, &(times, successors)) in tasks.iter().enumerate() {
        trace.nodes.push(Node {
            name: Some("task"),
            place: Place::Any,
            successors: trace.successors.len()..trace.successors.len() + successors.len(),
            spans: trace.spans.len()..trace.spans.len() + times.len(),
        });
        trace.successors.extend(successors);
        for (instance, &time) in times.iter().enumerate() {
            trace.spans.push(Span { task, instance, start: now, end: now + micros(time), ..Span::default() });
            now += micros(time);
        }
    }
    trace.batches.push(Batch { start, wait: start, end: now, nodes: 0..tasks.len(), first_turn: 0 });
    Trace { duration: now, ..trace }
}

#[test]
fn the_estimate_obeys_amdahl() {
    let trace = trace(10, &[(&[10; 8], &[1]), (&[], &[2]), (&[10], &[])]);
    assert_eq!([1, 2, 3, 8, 64].map(|spes| trace.estimate(spes).time), [100, 60, 50, 30, 30].map(micros));
    let estimate = trace.estimate(3);
    assert_eq!(estimate.speed_up, 2.0);
    assert_eq!(estimate.spes.iter().map(|spe| spe.idle).sum::<Duration>(), micros(3 * 50 - 90));
    assert!(estimate.to_string().starts_with("estimate for 3 SPEs"));
}

#[test]
fn placed_tasks_stay_together() {
    let mut trace = trace(0, &[(&[10; 4], &[]), (&[10; 4], &[])]);
    trace.nodes[0].place = Place::Spe(1);
    assert_eq!(trace.estimate(64).time, micros(40));
}

#[test]
fn the_critical_path_is_the_slowest_chain_and_not_the_longest() {
    let trace = trace(0, &[(&[1], &[1, 3]), (&[2], &[2]), (&[2], &[4]), (&[3, 9], &[4]), (&[1], &[])]);
    let path = Vec::from_iter(trace.critical_path().iter().map(|span| (span.task, span.instance)));
    assert_eq!((path, trace.depth()), (vec![(0, 0), (3, 1), (4, 0)], 4));
    assert_eq!(trace.estimate(64).time, micros(11));
}

/// A byte takes a microsecond on the bus, and as long again to arrive.
const COST: DmaCost = DmaCost { latency: Duration::from_micros(1), bytes_per_second: 1_000_000 };

#[test]
fn double_buffering_hides_all_but_the_first_transfer() {
    let get = |tag| Dma::Transfer { direction: Direction::Get, bytes: 4, tag };
    let waited = |events: &[(u64, Dma)]| {
        let mut trace = trace(0, &[(&[30], &[])]);
        trace.events.extend(events.iter().map(|&(at, what)| DmaEvent { at: micros(at), what }));
        trace.spans[0].events = 0..events.len();
        let estimate = trace.estimate_with_dma(1, COST);
        assert_eq!((estimate.spes[0].busy, trace.estimate(1).time), (micros(30), micros(30)));
        estimate.spes[0].dma_wait
    };
    assert_eq!(waited(&[(0, get(None)), (10, get(None)), (20, get(None))]), micros(15));
    let wait = |tag| Dma::Wait { tag };
    let ahead = [
        (0, get(Some(0))),
        (0, get(Some(1))),
        (0, wait(0)),
        (10, get(Some(0))),
        (10, wait(1)),
        (20, wait(0)),
    ];
    assert_eq!(waited(&ahead), micros(5));
    assert_eq!(waited(&[(29, get(Some(0)))]), micros(4), "a task waits for what it left in flight");
}

#[test]
fn spes_share_one_bus() {
    let mut trace = trace(0, &[(&[1; 4], &[])]);
    trace.spans.iter_mut().for_each(|span| (span.get_bytes, span.transfers) = (10, 1));
    let estimate = trace.estimate_with_dma(4, COST);
    assert_eq!(Vec::from_iter(estimate.spes.iter().map(|spe| spe.dma_wait)), [11, 21, 31, 41].map(micros));
    assert!((estimate.dma_wait_share() - 26.0 / 42.0).abs() < 1e-9);
}
