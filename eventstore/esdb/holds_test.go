package esdb

import (
	"testing"

	"linkledger/eventstore"
)

func TestACheckpointFromBeforeARestoreIsNotHeld(t *testing.T) {
	for name, regrow := range map[string]int{"it is past the end": 0, "it falls inside a record": 50} {
		t.Run(name, func(t *testing.T) {
			server, store := start(t)
			write(t, store, menu, 0, 1)
			kept, keptErr := store.Newest(t.Context())
			restore := server.Backup()
			write(t, store, menu, 1, 2)
			lost, lostErr := store.Newest(t.Context())
			if keptErr != nil || lostErr != nil {
				t.Fatal(keptErr, lostErr)
			}
			restore()
			writeForeign(server, regrow)
			if _, err := store.ReadAll(t.Context(), lost.Position, 1); (err != nil) != (regrow > 0) {
				t.Fatalf("a read from the lost position gave %v", err)
			}
			for at, want := range map[eventstore.Bookmark]bool{kept: true, lost: false} {
				if held, err := store.Holds(t.Context(), at); held != want || err != nil {
					t.Errorf("Holds(%s) = %v, %v; want %v", at.Position, held, err, want)
				}
			}
		})
	}
}

func TestAnEventOfADeletedStreamIsStillHeld(t *testing.T) {
	server, store := start(t)
	write(t, store, menu, 0, 1)
	newest, err := store.Newest(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	server.SoftDelete(string(menu))
	if held, err := store.Holds(t.Context(), newest); !held || err != nil {
		t.Errorf("Holds = %v, %v", held, err)
	}
}
