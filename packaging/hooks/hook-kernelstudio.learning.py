"""The source of the compiled loops goes into the app, because their cache is named after it."""

from kernelstudio.learning.compiled.loading import COMPILER, MODULES

module_collection_mode = dict.fromkeys((*MODULES, COMPILER), "py")
