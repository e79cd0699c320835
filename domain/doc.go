// Package domain holds Linkledger's events and the rules that decide and apply
// them. It does no I/O and reads no clock: time and randomness are arguments.
//
// A decision returns the events to record, none when the command would change
// nothing, or a *Refusal. Applying a recorded event never fails.
package domain
