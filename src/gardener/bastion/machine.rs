//! The flavor and the image that a CloudProfile gives its bastions, by Gardener's rules.

use std::collections::BTreeMap;

use k8s_openapi::jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::gardener::validation::{Problems, hint};

const PATH: &str = "CloudProfile: spec";
const ARCHITECTURE: &str = "architecture";
const DEFAULT_ARCHITECTURE: &str = "amd64";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Machine {
    pub flavor: String,
    pub image: Image,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Image {
    Id(String),
    Name(String),
}

/// A capability that is left out has all its values.
type Capabilities = BTreeMap<String, Vec<String>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Profile {
    bastion: Settings,
    machine_capabilities: Vec<Definition>,
    machine_types: Option<Vec<MachineType>>,
    machine_images: Option<Vec<Versions<Version>>>,
    provider_config: ProviderConfig,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    machine_type: Option<Named>,
    machine_image: Option<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    version: Option<String>,
}

/// The values are in the order of preference.
#[derive(Deserialize)]
struct Definition {
    name: String,
    values: Vec<String>,
}

#[derive(Deserialize)]
struct MachineType {
    name: String,
    #[serde(default)]
    cpu: Value,
    usable: Option<bool>,
    architecture: Option<String>,
    #[serde(default)]
    capabilities: Capabilities,
}

#[derive(Deserialize)]
struct Versions<V> {
    name: String,
    versions: Option<Vec<V>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Version {
    version: String,
    classification: Option<String>,
    expiration_date: Option<Timestamp>,
    lifecycle: Vec<Stage>,
    architectures: Vec<String>,
    capability_flavors: Vec<Capabilities>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stage {
    classification: String,
    start_time: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProviderConfig {
    machine_images: Option<Vec<Versions<ProviderVersion>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProviderVersion {
    version: String,
    image: String,
    regions: Vec<Region>,
    capability_flavors: Vec<ProviderFlavor>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProviderFlavor {
    capabilities: Capabilities,
    image: String,
    regions: Vec<Region>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Region {
    name: String,
    id: String,
    architecture: Option<String>,
}

/// `spec` is the CloudProfile's.
pub fn choose(spec: &Value, region: &str, now: Timestamp) -> Result<Machine, Problems> {
    if spec.is_null() {
        return Err(Problems::one("Cluster", "is needed, with the CloudProfile that names the flavor and the image"));
    }
    let mut profile: Profile = serde_path_to_error::deserialize(spec)
        .map_err(|error| Problems::one(format!("{PATH}.{}", error.path()), error.inner().to_string()))?;
    if profile.machine_capabilities.is_empty() {
        profile.spell_out_architectures();
    }
    let mut first_problem = None;
    for machine in profile.machine_types(now)? {
        let capabilities = machine.capabilities();
        match profile.version(&machine.name, &capabilities, now) {
            Ok((name, version)) => {
                let image = profile.image(name, version, &capabilities, region)?;
                return Ok(Machine { flavor: machine.name.clone(), image });
            }
            Err(problem) => first_problem = first_problem.or(Some(problem)),
        }
    }
    Err(first_problem.unwrap_or_else(|| Problems::one(format!("{PATH}.machineTypes"), "has none that is usable")))
}

fn of_architectures<'a>(names: impl IntoIterator<Item = &'a str>) -> Capabilities {
    Capabilities::from([(ARCHITECTURE.into(), names.into_iter().map(Into::into).collect())])
}

/// The one of `all` that `spec.bastion` names.
fn named<'a, T>(field: &str, wanted: &str, all: &'a [T], name: fn(&T) -> &str) -> Result<&'a T, Problems> {
    all.iter().find(|one| name(one) == wanted).ok_or_else(|| {
        let hint = hint(wanted, &all.iter().map(name).collect::<Vec<_>>());
        Problems::one(format!("{PATH}.bastion.{field}"), format!("{wanted:?} is not in the profile; {hint}"))
    })
}

impl Profile {
    /// A profile from before capabilities has only this one, with a default.
    fn spell_out_architectures(&mut self) {
        let values = vec![DEFAULT_ARCHITECTURE.into(), "arm64".into()];
        self.machine_capabilities.push(Definition { name: ARCHITECTURE.into(), values });
        for machine in self.machine_types.iter_mut().flatten() {
            machine.architecture.get_or_insert(DEFAULT_ARCHITECTURE.into());
        }
        let versions = self.machine_images.iter_mut().flatten().flat_map(|image| image.versions.iter_mut().flatten());
        for version in versions.filter(|version| version.architectures.is_empty()) {
            version.architectures.push(DEFAULT_ARCHITECTURE.into());
        }
    }

    /// The named one, else the usable ones: Gardener's choice, which may have no image, and then by their CPUs.
    fn machine_types(&self, now: Timestamp) -> Result<Vec<&MachineType>, Problems> {
        let all = self.machine_types.as_deref().unwrap_or_default();
        if let Some(wanted) = &self.bastion.machine_type {
            return Ok(vec![named("machineType.name", &wanted.name, all, |machine| &machine.name)?]);
        }
        let mut usable: Vec<_> = all.iter().filter(|machine| machine.usable != Some(false)).collect();
        let classified = self.classified_flavors(now);
        let has_image = |machine: &MachineType| {
            let architectures = machine.capabilities().remove(ARCHITECTURE).unwrap_or_default();
            let runs = |flavor| architectures.iter().any(|it| has(flavor, ARCHITECTURE, it));
            classified.is_empty() || architectures.is_empty() || classified.iter().any(runs)
        };
        // Gardener takes the first without a look at the images.
        let admitted = usable.iter().enumerate().filter(|(index, machine)| *index == 0 || has_image(machine));
        let preferred = admitted.map(|(_, machine)| *machine).min_by_key(|machine| machine.cpus());
        usable.sort_by_key(|machine| machine.cpus());
        Ok(preferred.into_iter().chain(usable).collect())
    }

    /// For the choice of a machine type, Gardener counts only the versions that say that they are supported.
    fn classified_flavors(&self, now: Timestamp) -> Vec<Capabilities> {
        let settings = self.bastion.machine_image.as_ref();
        let images =
            self.machine_images.iter().flatten().filter(|image| settings.is_none_or(|it| it.name == image.name));
        let pinned = settings.and_then(|settings| settings.version.as_ref());
        let versions = images.flat_map(|image| image.versions.iter().flatten());
        let versions = versions.filter(|version| pinned.is_none_or(|pinned| *pinned == version.version));
        versions.filter(|it| it.classification.is_some() && it.is_supported(now)).flat_map(Version::flavors).collect()
    }

    /// The named image, else the first that suits; in the named version, else in the newest that is supported.
    fn version(&self, machine: &str, wanted: &Capabilities, now: Timestamp) -> Result<(&str, &str), Problems> {
        let (mut images, settings) = (self.machine_images.as_deref().unwrap_or_default(), &self.bastion.machine_image);
        if let Some(settings) = settings {
            images = std::slice::from_ref(named("machineImage.name", &settings.name, images, |image| &image.name)?);
        }
        let pinned = settings.as_ref().and_then(|settings| settings.version.as_deref());
        for image in images {
            let mut versions = image.versions.as_deref().unwrap_or_default();
            if let Some(pinned) = pinned {
                versions = std::slice::from_ref(named("machineImage.version", pinned, versions, |it| &it.version)?);
            }
            let suits = |version: &&Version| {
                (version.is_supported(now) || (pinned.is_some() && version.classification.is_none()))
                    && version.flavors().iter().any(|flavor| self.are_compatible(flavor, wanted))
            };
            if let Some(newest) = versions.iter().filter(suits).max_by_key(|version| version.rank()) {
                return Ok((&image.name, &newest.version));
            }
        }
        let field = if settings.is_some() { "bastion.machineImage" } else { "machineImages" };
        Err(Problems::one(format!("{PATH}.{field}"), format!("no supported version runs on machine type {machine:?}")))
    }

    fn image(&self, name: &str, version: &str, wanted: &Capabilities, region: &str) -> Result<Image, Problems> {
        let images = self.provider_config.machine_images.iter().flatten().filter(|image| image.name == name);
        let entries = images.flat_map(|image| image.versions.iter().flatten()).filter(|it| it.version == version);
        let mut found: Vec<_> = entries.flat_map(|entry| entry.images(region)).collect();
        found.retain(|(capabilities, _)| self.are_compatible(capabilities, wanted));
        // An ID for the region outranks a name for all regions.
        let best = found.into_iter().min_by_key(|(it, image)| (self.lacks(it), matches!(image, Image::Name(_))));
        best.map(|(_, image)| image).ok_or_else(|| {
            let problem = format!("has no image for {name:?} {version:?} in region {region:?} that suits {wanted:?}");
            Problems::one(format!("{PATH}.providerConfig.machineImages"), problem)
        })
    }

    /// For each value of each capability, most preferred first, whether it is missing.
    fn lacks(&self, capabilities: &Capabilities) -> Vec<bool> {
        let all = self.machine_capabilities.iter().flat_map(|it| it.values.iter().map(move |value| (&it.name, value)));
        all.map(|(name, value)| !has(capabilities, name, value)).collect()
    }

    fn are_compatible(&self, one: &Capabilities, other: &Capabilities) -> bool {
        let is_shared = |Definition { name, values }: &Definition| {
            values.iter().any(|value| has(one, name, value) && has(other, name, value))
        };
        self.machine_capabilities.iter().all(is_shared)
    }
}

fn has(capabilities: &Capabilities, name: &str, value: &String) -> bool {
    capabilities.get(name).is_none_or(|values| values.contains(value))
}

impl MachineType {
    fn capabilities(&self) -> Capabilities {
        let mut all = self.architecture.as_deref().map(|name| of_architectures([name])).unwrap_or_default();
        all.extend(self.capabilities.clone());
        all
    }

    /// Rounded up. One that cannot be read comes last.
    fn cpus(&self) -> u64 {
        let text = self.cpu.as_str().map_or_else(|| self.cpu.to_string(), Into::into);
        let (number, divisor) = text.strip_suffix('m').map_or((&*text, 1.0), |number| (number, 1000.0));
        number.parse::<f64>().map_or(u64::MAX, |number| (number / divisor).ceil() as u64)
    }
}

impl Version {
    fn is_supported(&self, now: Timestamp) -> bool {
        if self.lifecycle.is_empty() {
            return self.classification.as_deref().is_none_or(|it| it == "supported")
                && self.expiration_date.is_none_or(|date| date >= now);
        }
        let current = self.lifecycle.iter().rfind(|stage| stage.start_time.is_none_or(|start| start < now));
        current.is_some_and(|stage| stage.classification == "supported")
    }

    fn flavors(&self) -> Vec<Capabilities> {
        match (&self.capability_flavors[..], &self.architectures[..]) {
            ([], []) => vec![Capabilities::new()],
            ([], names) => vec![of_architectures(names.iter().map(String::as_str))],
            (flavors, _) => flavors.into(),
        }
    }

    /// Images have versions such as `22.04`, which strict semantic versioning refuses.
    fn rank(&self) -> ([u64; 3], bool, &str) {
        let version = self.version.trim_start_matches('v').split('+').next().unwrap_or_default();
        let (release, preview) = version.split_once('-').unwrap_or((version, ""));
        let mut numbers = release.split('.').map(|number| number.parse().unwrap_or_default());
        ([(); 3].map(|()| numbers.next().unwrap_or_default()), preview.is_empty(), preview)
    }
}

impl ProviderVersion {
    /// Those that can be had in the region.
    fn images(&self, region: &str) -> Vec<(Capabilities, Image)> {
        let image = |regional: Option<&Region>, name: &str| match regional.filter(|it| !it.id.is_empty()) {
            Some(regional) => Some(Image::Id(regional.id.clone())),
            None => (!name.is_empty()).then(|| Image::Name(name.into())),
        };
        if !self.capability_flavors.is_empty() {
            let of_flavor = |flavor: &ProviderFlavor| {
                let regional = flavor.regions.iter().rfind(|it| it.name == region);
                Some((flavor.capabilities.clone(), image(regional, &flavor.image)?))
            };
            return self.capability_flavors.iter().filter_map(of_flavor).collect();
        }
        let of_entry = |entry: Option<&Region>| {
            let architecture = entry.and_then(|it| it.architecture.as_deref()).unwrap_or(DEFAULT_ARCHITECTURE);
            Some((of_architectures([architecture]), image(entry.filter(|it| it.name == region), &self.image)?))
        };
        self.regions.iter().map(Some).chain(self.regions.is_empty().then_some(None)).filter_map(of_entry).collect()
    }
}
