//! Rootstock as Cluster API's infrastructure provider: whole clusters, from the templates that people use.

mod core;
mod moving;
mod on_files;
mod preflight;
mod template;

mod seed {
    mod on_any_cloud;
    mod oversight;
}
