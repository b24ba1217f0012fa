//! The renderer, tested through its public API.

mod canvas;
mod coverage;
mod cutting;
mod effects;
mod faults;
mod golden;
mod insight;
mod oracle;
mod properties;
mod random;
mod refusals;
mod scale;
mod shapes;
mod stage;
