// Command bastion-machine reads a list of CloudProfile specs, and prints the flavor and the image that upstream
// gives a bastion in the region "here" under each, or null where it refuses.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/gardener/gardener-extension-provider-openstack/pkg/controller/bastion"
	"github.com/gardener/gardener/extensions/pkg/controller"
	corev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	var specs []corev1beta1.CloudProfileSpec
	if err := json.NewDecoder(os.Stdin).Decode(&specs); err != nil {
		return err
	}
	meta, choices := metav1.ObjectMeta{Name: "any"}, make([][]string, len(specs))
	shoot := &corev1beta1.Shoot{Spec: corev1beta1.ShootSpec{Region: "here"}}
	for index, spec := range specs {
		profile := &corev1beta1.CloudProfile{Spec: spec}
		corev1beta1.SetObjectDefaults_CloudProfile(profile)
		cluster := &controller.Cluster{ObjectMeta: meta, CloudProfile: profile, Shoot: shoot}
		if chosen, err := bastion.NewOpts(&extensionsv1alpha1.Bastion{ObjectMeta: meta}, cluster, logr.Discard()); err == nil {
			choices[index] = []string{chosen.MachineType, chosen.ImageID}
		}
	}
	return json.NewEncoder(os.Stdout).Encode(choices)
}
