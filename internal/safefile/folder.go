package safefile

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// What [WriteFolder] keeps in a folder while it works.
const (
	lockName  = ".drl-trade-lock"
	stageName = ".drl-trade-stage"
	// In the stage, two folders hold the two sets of files, and a link shows one of them.
	oldSet, newSet, shownSet = "old", "new", "shown"

	lockPoll = 20 * time.Millisecond
)

// WriteFolder replaces some files of a folder, named by their Path, in one step:
// wherever the program is killed, they read as all old or all new. The folder is
// made if need be, and its other files are not touched. Writers take turns.
//
// Where the file system has no links, or one of the files is a link or a device
// itself, it gives only the guarantee of [WriteAll].
func WriteFolder(path string, files ...File) error {
	f := folder(resolve(path))
	if err := MakeFolder(string(f)); err != nil {
		return failure(path, err)
	}
	unlock := TryLock(f.path(lockName))
	for ; unlock == nil; unlock = TryLock(f.path(lockName)) {
		time.Sleep(lockPoll)
	}
	defer unlock()
	if err := f.clearStage(); err != nil {
		return failure(path, err)
	}
	if slices.ContainsFunc(files, f.isSpecial) {
		files = slices.Clone(files)
		for i := range files {
			files[i].Path = filepath.Join(path, files[i].Path)
		}
		return WriteAll(files...)
	}
	err := f.replace(files)
	_ = f.clearStage() // What stays is cleared by the next writer.
	return err
}

type folder string

func (f folder) path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

func (f folder) isSpecial(file File) bool {
	info, err := os.Lstat(f.path(file.Path))
	return err == nil && !info.Mode().IsRegular()
}

func (f folder) replace(files []File) error {
	for _, set := range []string{oldSet, newSet} {
		if err := os.MkdirAll(f.path(stageName, set), 0o777); err != nil {
			return failure(string(f), err)
		}
	}
	drafts := make([]draft, len(files))
	for i, file := range files {
		drafts[i] = draft{f.path(stageName, newSet, file.Path), f.path(file.Path)}
		if err := file.create(drafts[i]); err != nil {
			return failure(drafts[i].target, err)
		}
	}
	_ = f.switchOver(files) // Without links, publishing alone does the work.
	return publish(drafts)
}

// switchOver turns each file into a link that leads, through one shared link, to
// its old contents, and then points the shared link at the new ones. Swapping the
// folder itself would move the user's other files, and cannot be done on NFS.
func (f folder) switchOver(files []File) error {
	shown := f.path(stageName, shownSet)
	if err := f.link(oldSet, shown); err != nil {
		return err
	}
	for _, file := range files {
		if err := os.Link(f.path(file.Path), f.path(stageName, oldSet, file.Path)); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	for _, set := range []string{oldSet, newSet, "."} {
		syncFolder(f.path(stageName, set))
	}
	for _, file := range files {
		if err := f.link(staged(file.Path), f.path(file.Path)); err != nil {
			return err
		}
	}
	syncFolder(string(f))
	defer syncFolder(f.path(stageName))
	return f.link(newSet, shown)
}

// staged is where a file's link leads during a switch.
func staged(name string) string { return filepath.Join(stageName, shownSet, name) }

// link puts a symbolic link at a path, in place of whatever is there.
func (f folder) link(target, path string) error {
	temp := f.path(stageName, "link")
	if err := os.Symlink(target, temp); err != nil {
		return err
	}
	return rename(temp, path)
}

// clearStage turns the links of an unfinished switch back into the files that they show.
func (f folder) clearStage() error {
	entries, _ := os.ReadDir(string(f)) // One that cannot be listed may still take files.
	for _, entry := range entries {
		path := f.path(entry.Name())
		if target, _ := os.Readlink(path); target != staged(entry.Name()) {
			continue
		}
		err := rename(f.path(staged(entry.Name())), path)
		if os.IsNotExist(err) {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return os.RemoveAll(f.path(stageName))
}
