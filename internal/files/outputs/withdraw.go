package outputs

import (
	"bytes"
	"fmt"
	"os"
)

// NoticeMark distinguishes a notice from a real result. A notice is a result
// file that says only why a command gave no verdict, and its reason begins so.
const NoticeMark = "isaac-sim gave no verdict: "

// holdsResult reports whether path is a file of this kind, and is no notice.
func holdsResult(path string, kind *Kind) bool {
	content, err := os.ReadFile(path)
	return err == nil && kind.Matches(bytes.NewReader(content)) && !bytes.Contains(content, []byte(NoticeMark))
}

// withdrawn is where an earlier result is kept while a notice stands in its place.
func (f *File) withdrawn() string { return f.hiddenPath("earlier") }

// replaceWithNotice moves an earlier result, if there is one, to a hidden file
// until the next Save. It does so even if the disk has no room for the notice.
func (f *File) replaceWithNotice(notice []byte) error {
	if earlier, err := f.check(); earlier == nil || earlier.Size() == 0 {
		return err
	}
	if _, err := f.checkAt(f.withdrawn()); err != nil {
		return err // a file of the user's has that name
	}
	failed := f.writeDraft(notice)
	// An older notice must not take the place of the result that it stood for.
	if !exists(f.withdrawn()) || holdsResult(f.target, f.kind) {
		if err := os.Rename(f.target, f.withdrawn()); err != nil {
			return explain(f.path, err)
		}
	}
	if failed != nil {
		f.Remove()
		return failed
	}
	return f.Publish()
}

func (f *File) dropWithdrawn() {
	if kept, _ := f.checkAt(f.withdrawn()); kept != nil {
		_ = os.Remove(f.withdrawn()) // it does no harm if it stays
	}
}

// Withdraw keeps an earlier result from passing for this run's: it puts notice,
// which must hold NoticeMark, at path. The caller must not have claimed path. It
// leaves alone a result that this process has saved, and a file of another kind.
// It returns where an earlier result is kept, or "", and fails only if an
// earlier result still stands at path.
func Withdraw(path string, kind *Kind, notice []byte) (kept string, err error) {
	if path == "" || isStream(path) {
		return "", nil
	}
	target, err := resolve(path)
	if err != nil || !exists(target) && !exists((&File{target: target}).withdrawn()) {
		return "", nil
	}
	claims.Lock()
	saved := claims.saved[target]
	claims.Unlock()
	if saved {
		return "", nil
	}
	f, err := Claim(path, kind)
	if err == nil {
		defer f.Close()
		err = f.replaceWithNotice(notice)
	}
	switch {
	case err != nil && holdsResult(path, kind):
		return "", fmt.Errorf("%s still holds the result of an earlier run: %w", path, err)
	case f == nil || !exists(f.withdrawn()):
		return "", nil
	}
	return f.withdrawn(), nil
}
