//! The online demos, as players and scripts meet them.

mod netchair;
mod netchair_rules;
