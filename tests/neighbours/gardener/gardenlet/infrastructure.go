package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	corev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/client/kubernetes"
	"github.com/gardener/gardener/pkg/component/extensions/infrastructure"
	"github.com/gardener/gardener/pkg/utils/flow"
	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	interval = 250 * time.Millisecond
	// How long Gardener bears with an error before it gives up. gardenlet's own value is 3 minutes.
	// The last error shows until the next operation has ended, so this must outlast one on the lab.
	severeThreshold = 20 * time.Second
	timeout         = 5 * time.Minute
)

// verdict is what Gardener has made of an operation.
type verdict struct {
	Error      string                  `json:"error,omitempty"`
	Codes      []corev1beta1.ErrorCode `json:"codes,omitempty"`
	FailsShoot bool                    `json:"failsShoot"`
	Nodes      []string                `json:"nodes"`
	Pods       []string                `json:"pods"`
	Services   []string                `json:"services"`
	Egress     []string                `json:"egress"`
}

// operate runs one operation on the Infrastructure in manifest, and waits for it. A restore takes the manifest's state.
func operate(ctx context.Context, verb string, manifest []byte) error {
	var wanted extensionsv1alpha1.Infrastructure
	if err := json.Unmarshal(manifest, &wanted); err != nil {
		return err
	}
	log.SetLogger(logr.Discard())
	seed, err := client.New(config.GetConfigOrDie(), client.Options{Scheme: kubernetes.SeedScheme})
	if err != nil {
		return err
	}
	component := infrastructure.New(logr.Discard(), seed, &infrastructure.Values{
		Namespace:         wanted.Namespace,
		Name:              wanted.Name,
		Type:              wanted.Spec.Type,
		ProviderConfig:    wanted.Spec.ProviderConfig,
		Region:            wanted.Spec.Region,
		SSHPublicKey:      wanted.Spec.SSHPublicKey,
		AnnotateOperation: true,
	}, interval, severeThreshold, timeout)
	restore := func(ctx context.Context) error {
		saved := corev1beta1.ExtensionResourceState{Kind: wanted.Kind, Name: &wanted.Name, State: wanted.Status.State}
		spec := corev1beta1.ShootStateSpec{Extensions: []corev1beta1.ExtensionResourceState{saved}}
		return component.Restore(ctx, &corev1beta1.ShootState{Spec: spec})
	}
	steps, isKnown := map[string][]flow.TaskFn{
		"deploy":  {component.Deploy, component.Wait},
		"migrate": {component.Migrate, component.WaitMigrate},
		"restore": {restore, component.Wait},
		"destroy": {component.Destroy, component.WaitCleanup},
	}[verb]
	if !isKnown {
		return fmt.Errorf("unknown verb %q", verb)
	}

	var result verdict
	if err := flow.Sequential(steps...)(ctx); err != nil {
		result.Error, result.Codes = err.Error(), helper.ExtractErrorCodes(err)
		result.FailsShoot = helper.HasNonRetryableErrorCode(corev1beta1.LastError{Codes: result.Codes})
	}
	result.Nodes, result.Pods, result.Services = component.NodesCIDRs(), component.PodsCIDRs(), component.ServicesCIDRs()
	result.Egress = component.EgressCIDRs()
	return json.NewEncoder(os.Stdout).Encode(result)
}
