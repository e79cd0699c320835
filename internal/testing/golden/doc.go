// Package golden holds logs that earlier versions wrote, and tests that they still mean what they did.
// A folder in testdata is never changed: a new format gets a new one.
package golden
