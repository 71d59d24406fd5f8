#!/usr/bin/env node
import module from "node:module";

// Node has this from 22.8. It serves only the files that are loaded after the call.
(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();

void import("./main");
