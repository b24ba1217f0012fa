//! The online demos, as players and scripts meet them.

mod harness;
mod netchair;
mod netchair_rules;
mod served;
