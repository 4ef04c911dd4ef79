//! A Bastion's life on the embedded cloud, with and without faults.

mod life;
mod machines;
mod neighbours;
mod sweep;
mod world;
