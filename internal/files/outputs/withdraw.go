package outputs

import "os"

// withdrawn is where an earlier result is kept while a notice stands in its place.
func (f *File) withdrawn() string { return f.beside("earlier") }

// Withdraw keeps an earlier result from passing for this run's: it puts notice,
// a result that says why there is no verdict, in its place. The earlier result
// is kept in a hidden file beside it until the next Save, and leaves the path
// even if the disk has no room for the notice.
//
// Where there is no earlier result, Withdraw does nothing.
func (f *File) Withdraw(notice []byte) error {
	if f == nil || f.stream != nil {
		return nil
	}
	if earlier, err := f.check(); earlier == nil || earlier.Size() == 0 {
		return err
	}
	failed := f.writeDraft(notice)
	// If a result is already kept, what stands at the path is an older notice.
	if _, err := os.Lstat(f.withdrawn()); err != nil {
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
	if kept, _ := checkReplaceable(f.path, f.withdrawn(), f.kind); kept != nil {
		_ = os.Remove(f.withdrawn()) // it does no harm if it stays
	}
}

// Withdraw is File.Withdraw for a command that has ended in an error, perhaps
// before it claimed path. It leaves alone a result that this process has saved,
// and whatever Claim refuses. It returns where an earlier result is kept, or "".
func Withdraw(path string, kind *Kind, notice []byte) (kept string) {
	if _, err := os.Stat(path); path == "" || isStream(path) || err != nil && !isWithdrawn(path) {
		return ""
	}
	f, err := Claim(path, kind)
	if err != nil {
		return ""
	}
	defer f.Close()
	claims.Lock()
	saved := claims.written[f.target]
	claims.Unlock()
	if saved {
		return ""
	}
	_ = f.Withdraw(notice) // the command has its own error to report
	if !isWithdrawn(path) {
		return ""
	}
	return f.withdrawn()
}

func isWithdrawn(path string) bool {
	target, err := resolve(path)
	if err == nil {
		_, err = os.Lstat((&File{target: target}).withdrawn())
	}
	return err == nil
}
