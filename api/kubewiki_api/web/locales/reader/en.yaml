site.skip: Skip to the content
site.theme: Switch between light and dark
site.locale: Interface language
site.translated: The interface was translated by a model.
code.copy: Copy
code.copied: Copied
error.signIn: Sign in first
error.forbidden: You may not do this
error.missing: Nothing here
error.broken: Something went wrong
error.refused: That did not work
error.address: There is no page at this address.
error.home: See all wikis
home.title: Wikis
home.heading: Understand the code
home.lead: Wikis that cite their source, and say which commit they describe.
home.search: Find a wiki or a page
home.filters: Programming languages
home.all: All
home.noMatch: No wiki's name matches.
home.none: No wikis yet
home.noneInCluster: A wiki appears here once it is declared as a WikiRepository and you may read it.
home.noneOnLaptop: Make one from a folder, a git URL or a ZIP file.
home.more: More wikis
visibility.Private: Private
visibility.Internal: Internal
status.Pending: Waiting
status.Processing: Building
status.Failed: Build failed
state.outline: Outline
state.partial: Partial
kind.outline: Outline
kind.stale: Stale
run.building: This wiki is being built.
run.updating: This wiki is being updated.
run.pending: Waiting to start.
run.progress: Progress
run.failed: The build failed.
run.updateFailed: The last run failed, so this is the edition from before it.
run.unpublished: There are no pages yet. An outline appears here as soon as the code has been read.
run.remedy: Once the cause is fixed, a maintainer can start the build again.
run.otherBranches: Branches that have pages
step.snapshot: Reading the source.
step.map: Mapping the code.
step.plan: Planning the pages.
step.write: "Writing pages: {done} of {total}."
step.translate: Translating.
step.done: Finishing.
edition.older: You are reading edition {number}, of {date}.
edition.current: Read the current edition
edition.published: A new edition is ready.
catalog.title: Contents
catalog.below: Pages under {title}
catalog.branch: Branch
catalog.language: Language of the wiki
page.trail: Parent pages
page.commit: Describes commit
page.outline: This page was made from the structure of the code, without a model.
page.stale: This page could not be updated for commit {commit}, so it describes an older one.
page.files: "{count} files cited"
page.files.one: "{count} file cited"
page.turn: Previous and next pages
page.previous: Previous
page.next: Next
page.headings: On this page
page.example: Example, not quoted from the source
diagram.alt: "Diagram: {labels}"
missing.title: No such page
missing.lead: This edition has no page “{slug}”. It may have been renamed, or belong to another branch.
missing.similar: Similar pages
missing.start: Go to the first page
missing.search: Search for it
source.lines: "{count} lines"
source.lines.one: "{count} line"
source.host: Open on {host}
source.explained: Explained in
source.unexplained: No page explains this file.
search.title: Search
scorecard.title: Scorecard
