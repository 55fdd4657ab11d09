package bodies_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/isaac-tools/isaac-sim/bodies"
)

func ExampleLoad() {
	files := fstest.MapFS{"rover.yaml": {Data: []byte(`
boards: [{id: main}]
sensors:
  - {id: imu, role: motion}
  - {id: eye, role: distance_front}
`)}}
	body, err := bodies.Load(files, "rover.yaml", bodies.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for index, sensor := range body.Sensors {
		fmt.Println(index, sensor.ID, sensor.Class, body.Physics.Sensors[index].Model)
	}
	// Output:
	// 0 imu motion bmi270
	// 1 eye distance vl53l0x
}
