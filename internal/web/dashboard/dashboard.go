// Package dashboard holds the web page of a live run. The page is plain files
// with no build step, and gets all its data from the control API.
package dashboard

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed page
var files embed.FS

// Register serves the page at the root of mux, and takes no path but those of its files.
func Register(mux *http.ServeMux) {
	page, _ := fs.Sub(files, "page") // the folder is embedded, so neither can fail
	entries, _ := fs.ReadDir(page, ".")
	server := http.FileServerFS(page)
	mux.Handle("GET /{$}", server)
	for _, entry := range entries {
		mux.Handle("GET /"+entry.Name(), server)
	}
}
