//! What the tests share.

pub mod apiserver;
pub mod bastion;
pub mod cloud;
pub mod crd_facts;
pub mod gardenlet;
pub mod helm;
pub mod history;
pub mod how_to;
pub mod management;
pub mod neighbours;
pub mod operator;
pub mod program;
pub mod relay;
pub mod seed;
pub mod servers;
pub mod shoot;
pub mod starlingx;
pub mod terraformer;
pub mod upstream;
