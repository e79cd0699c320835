package audit

import (
	"fmt"
	"maps"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
)

// Absent counts the private values of which a file has only the digest.
type Absent struct {
	// Erased ones are listed by an erasure in the file. Withheld ones are secrets, or were kept from its reader.
	Erased, Withheld int64
}

// blanks checks that each value which a file says was erased is followed by an erasure that takes it.
type blanks struct {
	Absent
	// unexplained has the revision that each names as its erasure.
	unexplained map[domain.ErasedValue]domain.Revision
}

func (b *blanks) add(line Disclosure) error {
	for name, value := range line.Private {
		if value.Erasure == nil {
			if value.Digest != "" {
				b.Withheld++
			}
			continue
		}
		event, err := line.event()
		if err != nil {
			return err
		}
		if b.unexplained == nil {
			b.unexplained = map[domain.ErasedValue]domain.Revision{}
		}
		b.Erased++
		b.unexplained[erasure.Name(event.record, name)] = *value.Erasure
	}
	return nil
}

// explainByList takes an event of an export.
func (b *blanks) explainByList(event eventstore.Event) {
	list, isList := event.Body.(domain.ValuesErased)
	if !isList || event.Stream != eventstore.ErasureStream {
		return
	}
	for _, value := range list.Values {
		if b.unexplained[value] == event.Revision {
			delete(b.unexplained, value)
		}
	}
}

// explainByLink takes the events of an evidence file. That has no lists, but each erasure of the link implies its own.
func (b *blanks) explainByLink(events []storedEvent) error {
	var selection erasure.Selection
	for _, event := range events {
		values, err := event.record.PrivateValues()
		if err != nil {
			return err
		}
		selection.Add(event.record, values)
		if erased, isErasure := event.Body.(domain.LinkErased); isErasure {
			for _, value := range selection.Taken(erased.KeepCurrent) {
				delete(b.unexplained, value)
			}
		}
	}
	return nil
}

// damage names a value that no erasure explains, if there is one.
func (b *blanks) damage() error {
	if len(b.unexplained) == 0 {
		return nil
	}
	first := slices.MinFunc(slices.Collect(maps.Keys(b.unexplained)), domain.ErasedValue.Compare)
	return fmt.Errorf("the private value %q of event %d of %s is damaged: it %w (%d such values in all)",
		first.Name, first.Revision, first.Stream, eventstore.ErrUnlistedBlank, len(b.unexplained))
}

func (d Disclosure) countErased() (count int) {
	for _, value := range d.Private {
		if value.Erasure != nil {
			count++
		}
	}
	return count
}
