// Command validate compares the physics with datasheets and measurements. From the
// repository's root, it rewrites the tables and plots of docs/validation.md;
// with -fit, it prints the cells' figures, fitted afresh, instead.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
)

// dataVariable names the folder of measured cell runs, which is not ours to ship.
const dataVariable = "ISAAC_SIM_CELL_DATA"

var errNoData = errors.New("the measured cell runs are not in the repository; set " + dataVariable + " to their folder (see docs/validation.md)")

func main() {
	refit := flag.Bool("fit", false, "fit the cells to the measured runs, and print their figures")
	flag.Parse()
	runs, err := loadRuns()
	switch {
	case err != nil:
	case *refit:
		err = printFits(os.Stdout, runs)
	default:
		err = writeDocs("docs", runs)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "validate:", err)
		os.Exit(1)
	}
}
