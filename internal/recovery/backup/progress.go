package backup

// reportEvery is how many lines pass between reports.
const reportEvery = 1000

// A Stage is one pass over a backup.
type Stage string

// The stages.
const (
	Writing   Stage = "Writing"
	Checking  Stage = "Checking"
	Restoring Stage = "Restoring"
)

// Progress is how far a stage has come.
type Progress struct {
	Stage Stage
	Counts
	// Done is from 0 to 1. It is a share of the log while writing, and otherwise of the file.
	Done float64
}

// A ProgressFunc is told of progress now and then. It may be nil.
type ProgressFunc func(Progress)

func (r ProgressFunc) send(progress Progress) {
	if r != nil {
		r(progress)
	}
}
