package budget

// peak is a value that counts up to and including the time expires.
type peak struct {
	value   float64
	expires int64
}

// peaks is a rolling maximum in constant amortised time. It keeps, in falling
// order, the values that no later one has reached.
type peaks struct {
	queue []peak
	first int
}

// add records p at the time now, and returns the highest value that counts.
// The value before p always does, so a gap in a history hides no fall.
func (w *peaks) add(now int64, p peak) peak {
	end := len(w.queue)
	for w.first < end-1 && w.queue[w.first].expires < now {
		w.first++
	}
	for end > w.first && w.queue[end-1].value <= p.value {
		end--
	}
	if w.first > end/2 {
		end, w.first = copy(w.queue, w.queue[w.first:end]), 0
	}
	w.queue = append(w.queue[:end], p)
	return w.queue[w.first]
}
