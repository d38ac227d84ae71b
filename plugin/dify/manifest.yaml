# build.py puts the project's version in front of this file.
type: plugin
author: file-search
name: file_search
label:
  en_US: File Search
description:
  en_US: Ranked, quotable lines from a run's files, with no model, knowledge base or vector store.
icon: icon.svg
tags: [search, productivity]
created_at: 2026-12-25T00:00:00Z
resource:
  memory: 1073741824
  permission: {}
plugins:
  tools: [provider.yaml]
meta:
  version: 0.0.1
  arch: [amd64, arm64]
  runner:
    language: python
    version: "3.12"
    entrypoint: main
