"""What the commands do, as plain functions over a `Workspace`. `subevent.Project` documents their arguments."""
