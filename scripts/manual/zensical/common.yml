# What the two languages share. site.py adds the language and the menu.
site_name: file_search
# The site can then be read from disk, or put under any address.
use_directory_urls: false
extra_css: [manual.css]

theme:
  custom_dir: overrides
  # No request goes to a third party.
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  # The first entry follows the system, by choosing between the other two.
  palette:
    - media: "(prefers-color-scheme)"
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate

plugins: [search]

extra:
  # overrides/partials/alternate.html draws this, as a link to the same page in the other language.
  alternate:
    - { name: English, lang: en, link: ../en/ }
    - { name: Français, lang: fr, link: ../fr/ }

# Only what a repository's own viewer also renders, with the same anchors, accents included.
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }
