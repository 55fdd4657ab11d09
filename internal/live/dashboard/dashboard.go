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

// Handler serves the page's files, which are all in one folder.
func Handler() http.Handler {
	page, _ := fs.Sub(files, "page") // the name is valid
	return http.FileServerFS(page)
}
