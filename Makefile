VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
REGISTRY ?= registry.example.com
IMAGE ?= $(REGISTRY)/rootstock
CHART_REPOSITORY ?= $(REGISTRY)/charts
DOCKER ?= docker
OUT ?= example
CLUSTERCTL_OUT ?= target/clusterctl
OCI_OUT ?= target/rootstock-image.tar

.PHONY: help test test-openstack test-openstack-sample test-neighbours sweep bench lint docs crds clusterctl generate oci-image image push-image push-chart

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-22s %s\n", $$1, $$2 }' Makefile

test: ## Run the tests, installing the programs that they need; ARGS goes to the test binaries; CASE names one bundled case
	@hack/test.sh $(ARGS)

test-openstack: ## Run the cloud tests on real OpenStack: the lab, or the cloud named by OS_*
	@hack/test-openstack.sh $(ARGS)

test-openstack-sample: ## The same, without the tests that cost most and add least; it names them
	@hack/test-openstack.sh --sample $(ARGS)

test-neighbours: ## Run Rootstock beside the real programs that it works with; ARGS names some of them
	@hack/test-neighbours.sh $(ARGS)

sweep: ## Inject a fault at every crash point, also where Terraform runs, which takes hours; ARGS names a scenario
	@hack/sweep.sh $(ARGS)

bench: ## Measure requests, time and memory; ARGS goes to the benchmark
	@hack/bench.sh $(ARGS)

lint: ## Check Rust, Go, Python, shell and the chart
	@hack/lint.sh

docs: ## Write docs/flags.md from the code
	ROOTSTOCK_WRITE_DOCS=1 cargo test --locked --lib flags_page

crds: ## Write the chart's copies of the Cluster API and StarlingX CRDs
	hack/crds.sh

clusterctl: ## Write a local repository for clusterctl, naming IMAGE, into CLUSTERCTL_OUT, as the release CLUSTERCTL_VERSION
	hack/clusterctl.sh $(IMAGE) $(CLUSTERCTL_OUT) $(CLUSTERCTL_VERSION)

generate: ## Write the registrations for REGISTRY into OUT
	hack/generate.py --image $(IMAGE) --chart $(CHART_REPOSITORY)/rootstock:$(VERSION) --out $(OUT)

oci-image: ## Assemble the image as the OCI archive OCI_OUT, with no container engine
	cargo build --locked --release --bin rootstock
	hack/image.sh $(or $(CARGO_TARGET_DIR),target)/release/rootstock $(VERSION) $(OCI_OUT)

image: ## Build the image with a container engine
	$(DOCKER) build $(BUILD_ARGS) --tag $(IMAGE):$(VERSION) .

push-image: image ## Build the image and push it to REGISTRY
	$(DOCKER) push $(IMAGE):$(VERSION)

push-chart: ## Push the chart to REGISTRY as an OCI artifact
	hack/push-chart.sh $(CHART_REPOSITORY)
