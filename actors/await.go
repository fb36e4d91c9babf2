package actors

import (
	"context"
	"errors"
	"time"

	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/sim"
)

// An IO is a call to the world outside the loop, and what stands in for it in
// simulation.
type IO[T any] struct {
	// Real runs on a goroutine of its own when the loop is in real time, so it must
	// not touch the actor's state. Its context ends if the caller is killed.
	Real func(context.Context) (T, error)
	// Stub gives the result in virtual time, after Latency. It also runs in real
	// time if Real is nil.
	Stub    func() (T, error)
	Latency time.Duration
}

// Await blocks a task, such as [Inbox.Task], until the call is over. The rest of
// the node goes on meanwhile. A panic in the call becomes a panic of the task.
func Await[T any](task *sim.Task, call IO[T]) (T, error) {
	if task.Process().Loop().Realtime() && call.Real != nil {
		return awaitReal(task, call.Real)
	}
	if call.Stub == nil {
		panic("actors: Await needs a Stub to stand in for real I/O")
	}
	task.Sleep(call.Latency)
	return call.Stub()
}

func awaitReal[T any](task *sim.Task, call func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var (
		result   T
		err      = errors.New("actors: the goroutine of an Await exited")
		panicked *panicError
		over     bool
	)
	loop := task.Process().Loop()
	announce := func() {
		over = true
		backstage.Of(task).Wake()
	}
	go func() {
		defer func() {
			if value := recover(); value != nil {
				panicked = newPanic(value)
			}
			// The loop's door may be full for a moment. If it is closed, ctx ends.
			for ctx.Err() == nil && !loop.Post(announce) {
				time.Sleep(time.Millisecond)
			}
		}()
		result, err = call(ctx)
	}()
	for !over {
		backstage.Of(task).Park("real I/O", sim.Forever)
	}
	if panicked != nil {
		panic(panicked)
	}
	return result, err
}
