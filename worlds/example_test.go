package worlds_test

import (
	"fmt"
	"log"

	"github.com/isaac-tools/isaac-sim/worlds"
)

func ExampleLoad() {
	world, err := worlds.Load(nil, "desk.yaml") // Pass os.DirFS(".") for a file of your own.
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the table is %.2f m high\n", world.Table.Height)
	// Output: the table is 0.75 m high
}
