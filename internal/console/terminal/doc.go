// Package terminal reads single keys from the user's terminal, and leaves it to
// the shell while we are a background job.
package terminal
