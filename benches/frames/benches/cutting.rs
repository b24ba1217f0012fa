//! Times cutting images into tapestries and meshes into meshlets. The rates should not fall as sizes grow.

use std::time::Duration;

use cerium::prelude::*;
use cerium::render::{Meshlets, Tapestry};
use cerium_bench_frames::{images, shapes};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

/// The same triangles with three vertices of their own each, as Cerium XML holds them.
fn soup(mesh: &Mesh) -> Mesh {
    let corners = || mesh.triangles.as_flattened().iter().map(|&corner| corner as usize);
    Mesh {
        positions: corners().map(|corner| mesh.positions[corner]).collect(),
        normals: corners().map(|corner| mesh.normals[corner]).collect(),
        uvs: corners().map(|corner| mesh.uvs[corner]).collect(),
        triangles: (0..mesh.triangles.len() as u32)
            .map(|at| [0, 1, 2].map(|corner| 3 * at + corner))
            .collect(),
        ..Mesh::default()
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();

    let mut group = criterion.benchmark_group("tapestry");
    group.sampling_mode(SamplingMode::Flat);
    // An odd side cannot be halved exactly, and takes the slower way.
    for side in [64, 512, 1001, 4096] {
        let image = images::plaid(side, 0);
        group.throughput(Throughput::Elements(u64::from(side * side)));
        group.bench_function(BenchmarkId::from_parameter(side), |timer| {
            timer.iter(|| Tapestry::new(side, side, &image).unwrap())
        });
    }
    group.finish();

    let mut group = criterion.benchmark_group("meshlets");
    group.sampling_mode(SamplingMode::Flat);
    for squares in [[25, 20], [250, 200], [1000, 500]] {
        let shared = shapes::ring(squares, 0.4);
        let triangles = shared.triangles.len();
        group.throughput(Throughput::Elements(triangles as u64));
        for (name, mesh) in [("soup", soup(&shared)), ("shared", shared)] {
            group.bench_function(BenchmarkId::new(name, triangles), |timer| {
                timer.iter(|| Meshlets::for_alpha(&mesh, Alpha::Opaque).unwrap())
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
