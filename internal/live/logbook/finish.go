package logbook

// Finish is Close for a log that is a command's result: it waits for the
// reader, however slow.
func (b *Book) Finish() {
	b.Close()
	<-b.done
}
