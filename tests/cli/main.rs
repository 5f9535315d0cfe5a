//! The commands, through the real binary.

mod arithmetic;
mod contract;
mod files;
mod labels;
mod manual;
mod predict;
mod reports;
mod support;
mod usage;
