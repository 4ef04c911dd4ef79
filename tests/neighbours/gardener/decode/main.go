// Command decode reads an Infrastructure's status from standard input, and decodes it strictly with upstream's types.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack"
	"github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack/install"
	"github.com/gardener/gardener/extensions/pkg/terraformer"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	var status struct{ ProviderStatus, State json.RawMessage }
	if err := json.NewDecoder(os.Stdin).Decode(&status); err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	install.Install(scheme)
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDecoder()
	if _, _, err := decoder.Decode(status.ProviderStatus, nil, &openstack.InfrastructureStatus{}); err != nil {
		return fmt.Errorf("providerStatus: %w", err)
	}
	if err := decodeState(decoder, status.State); err != nil {
		return fmt.Errorf("state: %w", err)
	}
	return nil
}

// Like upstream, it takes a state with no kind for Terraformer's.
func decodeState(decoder runtime.Decoder, state []byte) error {
	var meta runtime.TypeMeta
	if err := json.Unmarshal(state, &meta); err != nil {
		return err
	}
	if meta.Kind == "" {
		_, err := terraformer.UnmarshalRawState(state)
		return err
	}
	_, _, err := decoder.Decode(state, nil, &openstack.InfrastructureState{})
	return err
}
