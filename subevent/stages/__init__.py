"""The stages of a build, one a file. `stages.pipeline` lists them, and `stages.runner` decides which have to run."""
