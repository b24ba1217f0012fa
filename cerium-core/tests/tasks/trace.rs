//! Traces, as recorded and as written out. The estimates' arithmetic is tested beside it, on made-up times.

use std::process::Command;

use cerium_core::trace::{Direction, Dma};
use cerium_core::{Place, Result, TaskManager, Trace};
use serde_json::Value;

use crate::{fifo, managers, nothing};

const NASTY: &str = "</title></svg><script>document.title='\"&\\'</script>\n";

fn frame(manager: &mut TaskManager) -> Result<Trace> {
    let (data, total) = (manager.buffer::<u32>(8000), manager.buffer::<u32>(1));
    manager.task("untraced", (), nothing);
    manager.wait()?;
    manager.reset_stats();
    manager.start_trace();
    manager.array("fill", 8, data.write(..).chunks(1000), |_, _| Ok(()));
    manager.task(NASTY, (data.read(..), total.write(0)), |_, _| Ok(()));
    manager.wait()?;
    manager.task("last", (), nothing).on(Place::Ppe);
    manager.wait()?;
    Ok(manager.take_trace())
}

#[test]
fn a_trace_agrees_with_the_counts_and_the_graph() -> Result {
    for mut manager in managers() {
        let trace = frame(&mut manager)?;
        let (spans, stats) = (trace.spans(), manager.stats());
        assert_eq!(spans.len() as u64, stats.tasks);
        assert_eq!(spans.iter().map(|span| span.get_bytes + span.put_bytes).sum::<u64>(), stats.dma_bytes());
        assert_eq!((spans[8].store_bytes, spans[9].lane), (32_064, manager.workers()));
        assert!(spans[..8].iter().all(|fill| fill.end <= spans[8].start));
        let path = Vec::from_iter(trace.critical_path().into_iter().map(|span| trace.name(span)));
        assert_eq!((path, trace.depth()), (vec!["fill", NASTY, "last"], 3));
        manager.task("untraced", (), nothing);
        manager.wait()?;
        assert!(manager.take_trace().spans().is_empty());
    }
    Ok(())
}

#[test]
fn a_detailed_trace_shows_that_a_stream_gets_ahead() -> Result {
    let mut manager = fifo();
    let data = manager.buffer::<u8>(25);
    manager.start_detailed_trace();
    manager.task("stream", data.reach(..), |spe, data| {
        let mut stream = spe.stream(data, 10)?;
        while stream.next_block().is_some() {}
        Ok(())
    });
    manager.wait()?;
    let trace = manager.take_trace();
    let get = |bytes, tag| Dma::Transfer { direction: Direction::Get, bytes, tag: Some(tag) };
    let wait = |tag| Dma::Wait { tag };
    let events = Vec::from_iter(trace.events(&trace.spans()[0]).iter().map(|event| event.what));
    assert_eq!(events, [get(10, 33), get(10, 32), wait(33), get(5, 33), wait(32), wait(33)]);
    Ok(())
}

#[test]
fn the_json_holds_every_task_and_wait() -> Result {
    let json: Value = serde_json::from_str(&frame(&mut fifo())?.to_json()).unwrap();
    let of = |category: &'static str| {
        json["traceEvents"].as_array().unwrap().iter().filter(move |event| event["cat"] == category)
    };
    assert_eq!(of("task").count(), 10);
    assert_eq!(of("task").find(|task| task["name"] == NASTY).unwrap()["args"]["get_bytes"], 32_000);
    assert_eq!(of("wait").filter(|wait| wait["tid"] == 1).count(), 9 + 2);
    Ok(())
}

#[test]
fn saving_goes_by_the_extension() -> Result {
    let folder = tempfile::tempdir().unwrap();
    for trace in [frame(&mut fifo())?, fifo().take_trace()] {
        for (name, start) in [("t.json", "{"), ("t.HTML", "<!doctype html>")] {
            trace.save(folder.path().join(name)).unwrap();
            let text = std::fs::read_to_string(folder.path().join(name)).unwrap();
            assert!(text.starts_with(start) && !text.contains("NaN"));
        }
        assert!(!trace.to_html().contains("<script"));
        assert!(trace.save(folder.path().join("t.txt")).unwrap_err().to_string().contains(".json or .html"));
        assert!(trace.save(folder.path().join("no/t.json")).unwrap_err().to_string().contains("t.json"));
    }
    Ok(())
}

#[test]
fn a_huge_batch_makes_a_small_page() -> Result {
    let mut manager = fifo();
    let count = manager.buffer(1);
    manager.start_trace();
    for _ in 0..50_000 {
        manager.task("link", count.update(0), crate::increment);
    }
    manager.wait()?;
    assert!(manager.take_trace().to_html().len() < 5_000_000);
    Ok(())
}

#[test]
#[ignore = "needs Chromium; .ci/core installs it and runs this"]
fn a_browser_shows_the_page_and_keeps_names_as_text() -> Result {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("trace.html");
    frame(&mut fifo())?.save(&page).unwrap();
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(&page)
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let drawing =
        |id: &str| dom.split(&format!("<svg id=\"{id}\"")).nth(1).unwrap().split("</svg>").next().unwrap();
    assert!(
        drawing("timeline").contains("class=\"task\"") && drawing("timeline").contains("class=\"critical\"")
    );
    assert!(drawing("stores").contains("31.3 KB of the store"));
    assert_eq!(drawing("graph").matches("class=\"node on-path\"").count(), 3);
    assert_eq!(drawing("graph").matches("class=\"edge\"").count(), 1);
    assert!(
        dom.contains("<title>Cerium trace</title>")
            && dom.contains("&lt;script&gt;")
            && !dom.contains("<script")
    );
    Ok(())
}
