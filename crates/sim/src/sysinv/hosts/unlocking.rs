//! What a host must have before it is unlocked.

use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, System, Work};

impl System {
    /// Checks an unlock, and makes the adjustments that come with one.
    pub(super) fn prepare_unlock(&mut self, at: usize) -> Outcome<()> {
        let has_vswitch = self.has_vswitch();
        self.hosts[at].check_state()?;
        self.check_chore_allows_unlock(&self.hosts[at])?;
        let host = &mut self.hosts[at];
        if host.works() {
            host.check_addressing()?;
            host.check_virtual_functions()?;
            let has_cores = host.cpus.iter().any(|cpu| cpu.is_vswitch());
            refuse_if!(has_vswitch && !has_cores, "{} has no cores for the vswitch.", host.name());
            host.prepare_memory(has_vswitch)?;
            host.check_instance_storage()?;
        }
        self.check_platform_networks(&self.hosts[at])?;
        self.check_ceph_allows_unlock(&self.hosts[at])?;
        self.copy_management_mtu(at);
        self.hosts[at].check_nothing_pending()
    }

    fn check_platform_networks(&self, host: &Host) -> Outcome<()> {
        let name = host.name();
        for kind in ["mgmt", "cluster-host"] {
            let interface = host.interface_on(kind);
            refuse_if!(interface.is_none(), "{name} has no interface on the {kind} network.");
            let is_virtual = interface.is_some_and(|it| it.kind == "virtual");
            refuse_if!(is_virtual && !self.is_simplex(), "{name} has the {kind} network on a virtual interface.");
        }
        for kind in ["oam", "admin"] {
            let is_needed = host.is("controller") && self.network_of_kind(kind).is_some();
            refuse_if!(
                is_needed && host.interface_on(kind).is_none(),
                "{name} has no interface on the {kind} network."
            );
        }
        let has_source = !host.ptp.is_empty() || host.interfaces.iter().any(|it| it.has_ptp_role());
        let uses_ptp = host.fields.text("clock_synchronization") == "ptp";
        refuse_if!(uses_ptp && !has_source, "{name} takes its time from PTP, but has no PTP interface or instance.");
        Ok(())
    }

    /// The management interface of a worker or a storage host gets the MTU of the active controller's.
    fn copy_management_mtu(&mut self, at: usize) {
        let mtu = self.active_controller().and_then(|it| it.interface_on("mgmt")).map(|it| it.mtu);
        let host = &mut self.hosts[at];
        let own = host.interface_on("mgmt").filter(|_| !host.is("controller")).map(|it| it.uuid.clone());
        if let Some((uuid, mtu)) = own.zip(mtu) {
            host.set_mtu(&[uuid], mtu);
        }
    }
}

impl Host {
    fn check_state(&self) -> Outcome<()> {
        let name = self.name();
        refuse_if!(self.work.has(&Work::Lock), "{name} is still being locked.");
        refuse_if!(!self.is_locked(), "{name} is unlocked already.");
        refuse_if!(self.availability() != "online", "{name} is {}, not online.", self.availability());
        refuse_if!(self.fields.text("inv_state") == "reinstalling", "{name} is being reinstalled.");
        refuse_if!(self.fields.text("inv_state") != "inventoried", "{name} has not been inventoried.");
        Ok(())
    }

    fn check_nothing_pending(&self) -> Outcome<()> {
        let changes = [(Work::Partitions, "a partition"), (Work::Kernel, "its kernel"), (Work::AppArmor, "AppArmor")];
        for (work, what) in changes {
            refuse_if!(self.work.has(&work), "{} is still configuring {what}. Try again later.", self.name());
        }
        Ok(())
    }
}
