// Package datadir names what is in the data folder, and locks it. Its subpackages keep the files that are not
// databases.
package datadir

import "path/filepath"

// A Dir is the path of a data folder, which need not exist.
type Dir string

// Events gives the SQLite log's file.
func (d Dir) Events() string { return d.join("events.db") }

// Dashboard gives the SQLite dashboard's file.
func (d Dir) Dashboard() string { return d.join("dashboard.db") }

// AuditTree gives the SQLite audit tree's file.
func (d Dir) AuditTree() string { return d.join("audit.db") }

// SideTable gives the SQLite side table's file.
func (d Dir) SideTable() string { return d.join("side.db") }

// Clicks gives the SQLite click store's file.
func (d Dir) Clicks() string { return d.join("clicks.db") }

// Databases gives every SQLite file that the folder can have.
func (d Dir) Databases() []string {
	return []string{d.Events(), d.SideTable(), d.Dashboard(), d.AuditTree(), d.Clicks()}
}

// AdminKey gives the file of the key that a first start makes.
func (d Dir) AdminKey() string { return d.join("admin-key") }

// ServedLog gives the file that says which log the folder serves.
func (d Dir) ServedLog() string { return d.join("served-log.json") }

// Reserve gives the file that holds back room for takedowns.
func (d Dir) Reserve() string { return d.join("reserve") }

// Signing gives the default folder of the signing key.
func (d Dir) Signing() string { return d.join("audit") }

// Feeds gives the folder of the threat feeds' saved copies.
func (d Dir) Feeds() string { return d.join("feeds") }

// UnsentClicks gives the folder of the clicks that a process could not publish before it stopped.
func (d Dir) UnsentClicks() string { return d.join("unsent-clicks") }

// VisitorKeys gives the folder of the day's key for counting visitors.
func (d Dir) VisitorKeys() string { return d.join("visitor-keys") }

func (d Dir) lockFile() string { return d.join("serve.lock") }

func (d Dir) join(name string) string { return filepath.Join(string(d), name) }
