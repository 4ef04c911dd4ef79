package main

import (
	"encoding/json"
	"fmt"
	"os"

	corevalidation "github.com/gardener/gardener/pkg/api/core/validation"
	operatorvalidation "github.com/gardener/gardener/pkg/api/operator/v1alpha1/validation"
	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/install"
	corev1 "github.com/gardener/gardener/pkg/apis/core/v1"
	operatorv1alpha1 "github.com/gardener/gardener/pkg/apis/operator/v1alpha1"
	"github.com/gardener/gardener/pkg/chartrenderer"
	"github.com/gardener/gardener/pkg/utils"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
)

// validate decodes one object of a registration strictly, and checks it as the garden's API server or webhook does.
func validate(manifest []byte) error {
	scheme := runtime.NewScheme()
	install.Install(scheme)
	if err := operatorv1alpha1.AddToScheme(scheme); err != nil {
		return err
	}
	codecs := serializer.NewCodecFactory(scheme, serializer.EnableStrict)
	object, _, err := codecs.UniversalDeserializer().Decode(manifest, nil, nil)
	if err != nil {
		return err
	}
	if extension, is := object.(*operatorv1alpha1.Extension); is {
		// The operator's webhook sets this default.
		for index := range extension.Spec.Resources {
			if resource := &extension.Spec.Resources[index]; resource.Primary == nil {
				resource.Primary = new(true)
			}
		}
		return operatorvalidation.ValidateExtension(extension).ToAggregate()
	}
	if object, _, err = codecs.UniversalDecoder().Decode(manifest, nil, nil); err != nil {
		return err
	}
	switch internal := object.(type) {
	case *core.ControllerDeployment:
		return corevalidation.ValidateControllerDeployment(internal).ToAggregate()
	case *core.ControllerRegistration:
		return corevalidation.ValidateControllerRegistration(internal).ToAggregate()
	default:
		return fmt.Errorf("%T is no part of a registration", object)
	}
}

// render prints the chart of a ControllerDeployment as gardenlet would install it.
func render(input []byte) error {
	var request struct {
		Deployment corev1.ControllerDeployment
		Namespace  string
		// The values that gardenlet adds.
		Values map[string]any
	}
	if err := json.Unmarshal(input, &request); err != nil {
		return err
	}
	helm := request.Deployment.Helm
	var own map[string]any
	if err := json.Unmarshal(helm.Values.Raw, &own); err != nil {
		return err
	}
	renderer, err := chartrenderer.NewForConfig(config.GetConfigOrDie())
	if err != nil {
		return err
	}
	values := utils.MergeMaps(own, request.Values)
	release, err := renderer.RenderArchive(helm.RawChart, request.Deployment.Name, request.Namespace, values)
	if err != nil {
		return err
	}
	// gardenlet hands the objects over in this form, which is not always the same as the manifest.
	for _, object := range release.AsSecretData() {
		if _, err := fmt.Fprintf(os.Stdout, "---\n%s\n", object); err != nil {
			return err
		}
	}
	return nil
}
