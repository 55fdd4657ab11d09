// Package check holds job.yaml to the Kubernetes API's own types. It is a module
// of its own, so that the product does not depend on them.
package check

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	batch "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
)

func decode(t *testing.T, from, to string) (*batch.Job, error) {
	t.Helper()
	manifest, err := os.ReadFile("../job.yaml")
	if err != nil {
		t.Fatal(err)
	}
	scheme, job := runtime.NewScheme(), new(batch.Job)
	if err := batch.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	return job, runtime.DecodeInto(decoder, []byte(strings.Replace(string(manifest), from, to, 1)), job)
}

func TestTheJobRunsEachShardOnceAndAllTogether(t *testing.T) {
	job, err := decode(t, "", "")
	if err != nil {
		t.Fatal(err)
	}
	spec, container := job.Spec, job.Spec.Template.Spec.Containers[0]
	if *spec.CompletionMode != batch.IndexedCompletion || *spec.Parallelism != *spec.Completions {
		t.Errorf("%s, with %d of %d at once", *spec.CompletionMode, *spec.Parallelism, *spec.Completions)
	}
	index := container.Env[0]
	if want := fmt.Sprintf("metadata.annotations['%s']", batch.JobCompletionIndexAnnotation); index.ValueFrom.FieldRef.FieldPath != want {
		t.Errorf("%s does not come from %s", index.Name, want)
	}
	if want := fmt.Sprintf("--shard=$(%s)/%d", index.Name, *spec.Completions); !slices.Contains(container.Args, want) {
		t.Errorf("%v lacks %s", container.Args, want)
	}
}

func TestAMisspeltFieldWouldBeNoticed(t *testing.T) {
	if _, err := decode(t, "restartPolicy", "restartpolicy"); err == nil {
		t.Error("it was accepted")
	}
}
