// French for the server's notices, by their English templates. See text/wording.js.

export default {
  // extract
  "It is damaged or incomplete. Download or pack it again.":
    "Il est endommagé ou incomplet. Téléchargez-le ou compressez-le de nouveau.",
  "It is damaged or incomplete, and was searched only up to the damage.":
    "Il est endommagé ou incomplet, et n’a été parcouru que jusqu’à la partie abîmée.",
  "It is a link or a device, not a file.": "C’est un lien ou un périphérique, pas un fichier.",
  "It is an empty archive.": "C’est une archive vide.",
  "It holds over {limit:,} files (max_members). Split it.":
    "Il contient plus de {limit:,} fichiers (max_members). Scindez-le.",
  "It expands to over {limit:,} bytes (max_expanded_bytes). Split it.":
    "Décompressé, il dépasse {limit:,} octets (max_expanded_bytes). Scindez-le.",
  "Unpacked, it is over the limit of {limit:,} bytes (max_file_bytes).":
    "Décompressé, il dépasse la limite de {limit:,} octets (max_file_bytes).",
  "It is compressed by a method that cannot be read. Unpack it, or zip it with Deflate.":
    "Sa méthode de compression n’est pas prise en charge. Décompressez-le, ou faites-en un ZIP avec Deflate.",
  "It is an Office file of a kind that cannot be read. Export it as PDF.":
    "Ce type de fichier Office n’est pas pris en charge. Exportez-le en PDF.",
  "It is a damaged Office file. Download or save it again.":
    "Ce fichier Office est endommagé. Téléchargez-le ou enregistrez-le de nouveau.",
  "It is a Pages, Numbers or Keynote file. Export it as PDF.":
    "C’est un fichier Pages, Numbers ou Keynote. Exportez-le en PDF.",
  "Its structure could not be parsed, so it was searched as plain text.":
    "Sa structure n’a pas pu être analysée : il a été parcouru comme du texte brut.",
  "It is a build leftover or a lock file.": "C’est un résidu de compilation ou un fichier de verrouillage.",
  "The file is empty, but for blank space.": "Le fichier ne contient que des espaces.",
  "The file could not be opened: {cause}.": "Le fichier n’a pas pu être ouvert : {cause}.",
  "The file is empty.": "Le fichier est vide.",
  "It is damaged, or not {format} as its name says. Download or save it again.":
    "Il est endommagé, ou n’est pas au format {format} qu’indique son nom. Téléchargez-le ou enregistrez-le de nouveau.",
  "It is text, not {format} as its name says, and was searched as text.":
    "C’est du texte, et non le format {format} qu’indique son nom : il a été parcouru comme tel.",
  "audio, video and frames": "l’audio, la vidéo et les cadres",
  "pictures that are only linked": "les images seulement liées",
  "Its style sheets are too intricate. Export it as PDF.":
    "Ses feuilles de style sont trop complexes. Exportez-le en PDF.",
  "It was searched only up to page {read} of {total}: time ran out (parse_timeout_seconds). A later run will try again.":
    "Faute de temps (parse_timeout_seconds), il n’a été parcouru que jusqu’à la page {read} sur {total}. Une prochaine exécution réessaiera.",
  "Export the file again.": "Exportez de nouveau le fichier.",
  "Text that is only a picture was not searched{pages}.":
    "Le texte présent seulement en image n’a pas été parcouru{pages}.",
  "OCR failed or ran out of time{pages}. Check that Tesseract has the languages {languages}, or attach a copy with a text layer.":
    "L’OCR a échoué ou manqué de temps{pages}. Vérifiez que Tesseract dispose des langues {languages}, ou joignez une copie dotée d’une couche de texte.",
  "OCR read little for sure{pages}, so words may be missed. If the language is not {languages}, install it and name it in FILE_SEARCH_OCR_LANGUAGES.":
    "L’OCR a reconnu peu de texte avec certitude{pages} : des mots peuvent manquer. Si la langue n’est pas {languages}, installez-la et indiquez-la dans FILE_SEARCH_OCR_LANGUAGES.",
  "Its fonts seem to give the wrong letters{pages}, so words may be missed.":
    "Ses polices semblent donner de mauvaises lettres{pages} : des mots peuvent manquer.",
  "Its fonts do not name some letters{pages}, shown as �. A keyword search misses those words.":
    "Ses polices n’identifient pas certaines lettres{pages}, affichées �. Une recherche par mots-clés ne trouve pas ces mots.",
  "Only the labels of charts were searched{pages}.":
    "Seuls les libellés des graphiques ont été parcourus{pages}.",
  "It is damaged, and text may be missing{pages}.": "Il est endommagé, et du texte peut manquer{pages}.",
  "A message holds a uuencoded file, which was not searched. Save that file and attach it.":
    "Un message contient un fichier encodé par uuencode, qui n’a pas été parcouru. Enregistrez ce fichier et joignez-le.",
  "A message has encoded parts in its text, which were not searched. Save it again.":
    "Le texte d’un message contient des parties encodées, qui n’ont pas été parcourues. Enregistrez-le de nouveau.",
  "Message {number} is damaged, and was not searched in full.":
    "Le message {number} est endommagé, et n’a pas été parcouru en entier.",
  "{count:,} messages": "{count:,} messages",
  "A message is encrypted or sealed, so its body was not searched. Open it and save an unprotected copy.":
    "Un message est chiffré ou scellé : son corps n’a pas été parcouru. Ouvrez-le et enregistrez une copie non protégée.",
  "A message's body is damaged, or is not text.":
    "Le corps d’un message est endommagé, ou n’est pas du texte.",
  "It is a link or an object whose content is not in the message.":
    "C’est un lien ou un objet dont le contenu n’est pas dans le message.",
  "{count:,} files, from {name} on,": "{count:,} fichiers, à partir de {name},",
  "Inside it, {which} {count:was|were} not searched: {reason}. Attach them apart.":
    "Dans ce fichier, {which} {count:n’a pas été parcouru|n’ont pas été parcourus} : {reason}. {count:Joignez-le|Joignez-les} à part.",
  "files are opened {limit} deep at most (max_nesting)":
    "les fichiers sont ouverts sur {limit} niveaux au plus (max_nesting)",
  "one file may hold {limit:,} others at most (max_members)":
    "un fichier peut en contenir {limit:,} au plus (max_members)",
  "one file may expand to {limit:,} bytes at most (max_expanded_bytes)":
    "un fichier décompressé peut occuper {limit:,} octets au plus (max_expanded_bytes)",
  "time ran out after {seconds:g} s (10 times parse_timeout_seconds)":
    "le délai de {seconds:g} s est écoulé (10 fois parse_timeout_seconds)",
  "It needs a password. Attach an unlocked copy.":
    "Il est protégé par un mot de passe. Joignez une copie déverrouillée.",
  "Only page 1 of {total} was searched.": "Seule la page 1 sur {total} a été parcourue.",
  "Only pages 1-{read} of {total} were searched.":
    "Seules les pages 1 à {read} sur {total} ont été parcourues.",
  "{count:,} bytes": "{count:,} octets",
  "{count:,} KB": "{count:,} Ko",
  "partway through slide {page} of {total}": "à l’intérieur de la diapositive {page} sur {total}",
  "partway through page {page} of {total}": "à l’intérieur de la page {page} sur {total}",
  "row {row:,} of sheet '{sheet}'": "à la rangée {row:,} de la feuille « {sheet} »",
  "column {column:,} of line {line:,}": "à la colonne {column:,} de la ligne {line:,}",
  "line {line:,}": "à la ligne {line:,}",
  "Only the first {size} of text were searched, up to {place}.":
    "La recherche n’a couvert que {size} de texte, et s’arrête {place}.",
  "The whole file has {size}.": "Le fichier entier compte {size}.",
  "The picture has too many pixels to read. Scale it down.":
    "L’image compte trop de pixels pour être lue. Réduisez-la.",
  "It is a picture, and was not searched.": "C’est une image, qui n’a pas été parcourue.",
  "OCR found no text in the picture.": "L’OCR n’a trouvé aucun texte dans l’image.",
  "OCR is turned off by FILE_SEARCH_OCR_LANGUAGES.": "L’OCR est désactivé par FILE_SEARCH_OCR_LANGUAGES.",
  "To read it by OCR, install Tesseract{command}.": "Pour la lecture par OCR, installez Tesseract{command}.",
  "Pictures{pages} were not searched.": "Les images{pages} n’ont pas été parcourues.",
  "A picture in it was not searched.": "Une de ses images n’a pas été parcourue.",
  "{count} pictures in it were not searched.": "{count} de ses images n’ont pas été parcourues.",
  "{pages} and {count} more": "{pages} et {count} de plus",
  " on {count:slide|slides} {pages}": " {count:sur la diapositive|sur les diapositives} {pages}",
  " on {count:page|pages} {pages}": " {count:à la page|aux pages} {pages}",
  "parts that are missing from the file": "les parties absentes du fichier",
  "objects that are linked from other files": "les objets liés à d’autres fichiers",
  "ink drawings": "les dessins à main levée",
  "ActiveX controls": "les contrôles ActiveX",
  "subdocuments": "les sous-documents",
  "audio and video": "l’audio et la vidéo",
  "parts of the kind '{kind}'": "les parties de type « {kind} »",
  "It is a damaged EPUB book. Download it again.": "Ce livre EPUB est endommagé. Téléchargez-le de nouveau.",
  "It is locked by DRM. Attach a copy without it.":
    "Il est verrouillé par un DRM. Joignez une copie qui n’en a pas.",
  "objects in imported text": "les objets du texte importé",
  "imported parts that are not text": "les parties importées qui ne sont pas du texte",
  "some of its text, and the formatting of symbols and exponents, as it is damaged":
    "une partie du texte, et la mise en forme des symboles et des exposants, car il est endommagé",
  "It is damaged, too large, or older than Office 97. Save it as .{format}x.":
    "Il est endommagé, trop volumineux ou antérieur à Office 97. Enregistrez-le au format .{format}x.",
  "embedded objects, such as equations and charts":
    "les objets incorporés, comme les équations et les graphiques",
  "It is a damaged or incomplete Office or ZIP file. Download or save it again.":
    "Ce fichier Office ou ZIP est endommagé ou incomplet. Téléchargez-le ou enregistrez-le de nouveau.",
  "It expands to {size:,} bytes, over the limit of {limit:,} (max_expanded_bytes). Split the file.":
    "Décompressé, il occupe {size:,} octets, au-delà de la limite de {limit:,} (max_expanded_bytes). Scindez le fichier.",
  "objects embedded by other programs": "les objets incorporés par d’autres logiciels",
  "It is damaged{pages}. Save it again.": "Il est endommagé{pages}. Enregistrez-le de nouveau.",
  "{count:,} paragraphs": "{count:,} paragraphes",
  "passages deleted under tracked changes": "les passages supprimés dans le suivi des modifications",
  "the text after a damaged field": "le texte qui suit un champ endommagé",
  "equations of the old equation editor": "les équations de l’ancien éditeur d’équations",
  "{first}; {second}": "{first} ; {second}",
  "Not searched in it: {kinds}. Ask for a PDF of it if they matter.":
    "La recherche ne couvre pas : {kinds}. Si cela importe, demandez-en un PDF.",
  "It holds only pictures, in which OCR found no text.":
    "Il ne contient que des images, où l’OCR n’a trouvé aucun texte.",
  "Its pages are blank or damaged: no text was found.":
    "Ses pages sont blanches ou endommagées : aucun texte n’a été trouvé.",
  "It is damaged, and may have lost text. Export the file again.":
    "Il est endommagé, et a pu perdre du texte. Exportez de nouveau le fichier.",
  "The PDF names it, but does not hold it.": "Le PDF le mentionne, mais ne le contient pas.",
  "The PDF's embedded files hold over {limit:,} bytes (max_expanded_bytes). Attach it by itself.":
    "Les fichiers incorporés au PDF dépassent {limit:,} octets (max_expanded_bytes). Joignez celui-ci à part.",
  "The PDF is damaged or incomplete, and no text could be read. Download or export it again.":
    "Le PDF est endommagé ou incomplet, et aucun texte n’a pu être lu. Téléchargez-le ou exportez-le de nouveau.",
  "The PDF is damaged. What could be recovered was searched; export it again to be sure of the rest.":
    "Le PDF est endommagé. Ce qui a pu être récupéré a été parcouru ; exportez-le de nouveau pour être sûr du reste.",
  "It is damaged, and this page cannot be drawn. Export it again.":
    "Il est endommagé, et cette page ne peut pas être affichée. Exportez-le de nouveau.",
  "It has pages 1-{total}.": "Ses pages vont de 1 à {total}.",
  "It has one page.": "Il n’a qu’une page.",
  "It is damaged, and not all of {sheets} was searched. Save it again.":
    "Il est endommagé, et la recherche ne couvre qu’en partie {sheets}. Enregistrez-le de nouveau.",
  "Formulas in {sheets} have no stored value, and their cells were left empty. Open it in a spreadsheet and save it again.":
    "Dans {sheets}, des formules n’ont pas de valeur enregistrée : leurs cellules sont restées vides. Ouvrez-le dans un tableur et enregistrez-le de nouveau.",
  "its {count:sheet|sheets} {names}": "{count:sa feuille|ses feuilles} {names}",
  "It is a 7z, RAR or Zstandard archive. Unpack it and attach its files, or pack it as ZIP.":
    "C’est une archive 7z, RAR ou Zstandard. Décompressez-la et joignez ses fichiers, ou faites-en un ZIP.",
  "It is a compiled program, which has no text to search.":
    "C’est un programme compilé, sans texte à parcourir.",
  "It is a database. Export its tables as CSV.": "C’est une base de données. Exportez ses tables en CSV.",
  "It is a HEIC or AVIF picture, which cannot be read. Convert it to JPEG or PNG.":
    "C’est une image HEIC ou AVIF, qui ne peut pas être lue. Convertissez-la en JPEG ou en PNG.",
  "It is audio or video, which cannot be searched. Attach a transcript.":
    "C’est de l’audio ou de la vidéo, où l’on ne peut pas chercher. Joignez une transcription.",
  "It is a binary file, which cannot be searched. If it is text, name its encoding.":
    "C’est un fichier binaire, où l’on ne peut pas chercher. S’il s’agit de texte, indiquez son encodage.",
  "Some of its bytes are not UTF-8, and were read as Windows-1252.":
    "Certains de ses octets ne sont pas de l’UTF-8, et ont été lus en Windows-1252.",
  "It was read as {label}, but has bytes that are damaged or in another encoding.":
    "Il a été lu en {label}, mais certains octets sont endommagés ou dans un autre encodage.",
  "It is not UTF-8, and was read as {label}.": "Il n’est pas en UTF-8, et a été lu en {label}.",
  "If words look wrong, save it as UTF-8, or name its encoding (the option encoding).":
    "Si des mots semblent faux, enregistrez-le en UTF-8 ou indiquez son encodage.",
  "Some files in it could not be unpacked to a temporary file: {cause}.":
    "Certains de ses fichiers n’ont pas pu être extraits dans un fichier temporaire : {cause}.",
  "over {limit:,} bytes of memory (parse_memory_bytes)":
    "plus de {limit:,} octets de mémoire (parse_memory_bytes)",
  "The process that reads such files could not start ({cause}). Check the installation.":
    "Le processus qui lit ce type de fichier n’a pas démarré ({cause}). Vérifiez l’installation.",
  "Reading it took over {seconds:g} s (parse_timeout_seconds) and was stopped. A later run will try again.":
    "Sa lecture a dépassé {seconds:g} s (parse_timeout_seconds) et a été arrêtée. Une prochaine exécution réessaiera.",
  "Reading it needs {memory}. Split the file.": "Sa lecture demande {memory}. Scindez le fichier.",
  "Its reader crashed: it is damaged, or needs {memory}. Save it again, or split it.":
    "Sa lecture a échoué : il est endommagé, ou demande {memory}. Enregistrez-le de nouveau, ou scindez-le.",
  "It is damaged and could not be read ({cause}). Save or export it again.":
    "Il est endommagé et n’a pas pu être lu ({cause}). Enregistrez-le ou exportez-le de nouveau.",
  "The reader of {format} files returned no valid text: {cause}.":
    "Le lecteur des fichiers {format} n’a pas rendu de texte valide : {cause}.",
  "The reader of {format} files could not be loaded ({cause}). Install it again.":
    "Le lecteur des fichiers {format} n’a pas pu être chargé ({cause}). Réinstallez-le.",
  "It holds no text.": "Il ne contient aucun texte.",

  // inputs
  "{count:,} {count:file was|files were} left out of the folders.":
    "{count:,} {count:fichier des dossiers a été écarté|fichiers des dossiers ont été écartés}.",
  "At least {count:,} {count:file was|files were} left out of the folders.":
    "Au moins {count:,} {count:fichier des dossiers a été écarté|fichiers des dossiers ont été écartés}.",
  "The builder of this agent can bring them in.": "La personne qui a conçu cet agent peut les inclure.",
  "Hidden: {names}.": "Cachés : {names}.",
  "Git-ignored: {names}.": "Ignorés par git : {names}.",
  "Dependencies: {names}.": "Dépendances : {names}.",
  "Backups: {names}.": "Sauvegardes : {names}.",
  "Links that lead outside: {names}.": "Liens vers l’extérieur : {names}.",
  "Excluded: {names}.": "Exclus : {names}.",

  // process
  "The call took over {seconds:g} s (call_timeout_seconds) and was stopped. Ask for something simpler, or in fewer files.":
    "L’appel a dépassé {seconds:g} s (call_timeout_seconds) et a été arrêté. Simplifiez la demande, ou visez moins de fichiers.",

  // runs
  "It has changed since this run started. The next run will read it.":
    "Il a changé depuis le début de cette exécution. La suivante le lira.",
  "The folder could not be listed.": "Le contenu du dossier n’a pas pu être listé.",
  "It is a pipe, a socket or a device, not a file.":
    "C’est un tube, un socket ou un périphérique, pas un fichier.",
  "Its {size:,} bytes are over the limit of {limit:,} (max_file_bytes).":
    "Ses {size:,} octets dépassent la limite de {limit:,} (max_file_bytes).",
  "The file does not exist.": "Le fichier n’existe pas.",
  "The files of this conversation's earlier turns have expired, and were not searched. Ask for them to be attached again.":
    "Les fichiers des tours précédents de cette conversation ont expiré, et n’ont pas été parcourus. Demandez qu’ils soient joints de nouveau.",
  "This tool does not have all of this conversation's earlier turns. If a file that was attached in one is missing, ask for it again.":
    "Cet outil n’a pas tous les tours précédents de cette conversation. S’il manque un fichier qui y était joint, redemandez-le.",
  "A run holds at most {limit:,} files (max_run_files).":
    "Une exécution compte au plus {limit:,} fichiers (max_run_files).",
  "Its members would take the run past {limit:,} files (max_run_files).":
    "Son contenu porterait l’exécution au-delà de {limit:,} fichiers (max_run_files).",
  "Its text would take the run past {limit:,} bytes (max_run_text_bytes).":
    "Son texte porterait l’exécution au-delà de {limit:,} octets (max_run_text_bytes).",
  "It could not be read past the cut.": "Il n’a pas pu être lu au-delà de la troncature.",

  // tables
  "In {file}: {warning}": "Dans {file} : {warning}",
  "No record fits, so these rows are from {totals}.":
    "Aucun enregistrement ne correspond : ces rangées viennent de {totals}.",
  "The result leaves out these totals, which are in {totals} with the same columns: {rows}":
    "Le résultat laisse de côté ces totaux, qui sont dans {totals} avec les mêmes colonnes : {rows}",
  "Its sheet is hidden.": "Sa feuille est masquée.",
  "It includes {count:,} {count:row|rows} that the sheet hides. WHERE NOT _hidden leaves them out.":
    "Elle comprend {count:,} {count:rangée masquée|rangées masquées} dans la feuille, que WHERE NOT _hidden écarte.",
  "Line {line} says {unit!r}. The figures were left as they are written.":
    "La ligne {line} indique {unit!r}. Les nombres sont restés tels qu’ils sont écrits.",
  "It may hold totals, which a sum would count twice. If so, leave them out by _line: {lines}.":
    "Elle contient peut-être des totaux, qu’une somme compterait deux fois. Si c’est le cas, écartez-les par _line : {lines}.",
  "It is partial: the JSON is cut or not valid from line {line} on.":
    "Elle est partielle : le JSON est tronqué ou invalide à partir de la ligne {line}.",
  "It is partial: lines that are not JSON ({count:,}), as line {line}.":
    "Elle est partielle : des lignes ne sont pas du JSON ({count:,}), comme la ligne {line}.",
  "Only its first {kept} keys are columns: {count:,} are left out.":
    "Seules ses {kept} premières clés sont des colonnes : il en manque {count:,}.",
  "mixes day-first dates ({days:,}) and month-first ones ({months:,}).":
    "mêle des dates qui commencent par le jour ({days:,}) et d’autres par le mois ({months:,}).",
  "is ambiguous in {count:,} {count:date|dates}, such as {example!r}, read with {order}. If that is wrong, use make_date(year(d), day(d), month(d)) where day(d) <= 12.":
    "contient {count:,} {count:date ambiguë|dates ambiguës}, comme {example!r}, {count:lue|lues} avec {order}. Si c’est faux, utilisez make_date(year(d), day(d), month(d)) là où day(d) <= 12.",
  "the day first": "le jour en premier",
  "the month first": "le mois en premier",
  "has {count:,} {count:time|times} with an offset, converted to UTC.":
    "contient {count:,} {count:heure avec décalage, convertie|heures avec décalage, converties} en UTC.",
  "has {count:,} two-digit {count:year|years}, read as 1969 to 2068.":
    "contient {count:,} {count:année à deux chiffres, située|années à deux chiffres, situées} entre 1969 et 2068.",
  "has {count:,} {count:number|numbers} that may be Excel dates: DATE '1899-12-30' + floor(n)::INT.":
    "contient {count:,} {count:nombre qui est peut-être une date|nombres qui sont peut-être des dates} Excel : DATE '1899-12-30' + floor(n)::INT.",
  "has the year 0004 where the file gives none.": "porte l’année 0004 là où le fichier n’en donne aucune.",
  "It has more cells than columns on {count:line|lines} {lines}: values may be misplaced or lost.":
    "Elle a plus de cellules que de colonnes {count:à la ligne|aux lignes} {lines} : des valeurs peuvent être déplacées ou perdues.",
  "has cells merged over several rows, and repeated on each: a sum counts them more than once.":
    "contient des cellules fusionnées sur plusieurs rangées, et répétées sur chacune : une somme les compte plusieurs fois.",
  "has figures merged over several rows. Each is on its first row only, so that a sum counts it once. To have it on each row, use {filled}.":
    "contient des nombres fusionnés sur plusieurs rangées. Chacun ne figure que sur la première, pour qu’une somme le compte une fois. Pour l’avoir sur chaque rangée, utilisez {filled}.",
  "is empty in many rows. If that means the same as above, use {filled}.":
    "est vide dans de nombreuses rangées. Si cela signifie « comme au-dessus », utilisez {filled}.",
  "has {text!r} in {count:,} more {count:row|rows}, with another apostrophe, space, dash or form of accent. To match those too, compare {typed} with {expression}.":
    "contient {text!r} dans {count:,} {count:autre rangée|autres rangées}, avec une apostrophe, une espace, un tiret ou un accent différents. Pour les trouver aussi, comparez {typed} à {expression}.",
  "mixes decimal points ({points:,} {points:cell|cells}) and decimal commas ({commas:,} {commas:cell|cells}). Each cell was read by its own.":
    "mêle points décimaux ({points:,} {points:cellule|cellules}) et virgules décimales ({commas:,} {commas:cellule|cellules}). Chaque cellule a été lue selon son propre signe.",
  "The separator was read as decimal: if that is wrong, multiply those cells by 1000.":
    "Le séparateur a été lu comme décimal : si c’est faux, multipliez ces cellules par 1000.",
  "The separator was read as parting thousands: if that is wrong, divide by 1000.":
    "Le séparateur a été lu comme celui des milliers : si c’est faux, divisez par 1000.",
  "is ambiguous in {count:,} {count:cell|cells}, such as {example!r}. {remedy}":
    "contient {count:,} {count:cellule ambiguë|cellules ambiguës}, comme {example!r}. {remedy}",
  "has {count:,} {count:percentage|percentages}, read as 5% = 0.05.":
    "contient {count:,} {count:pourcentage, lu|pourcentages, lus} ainsi : 5 % = 0,05.",
  "It has {count:,} {count:number|numbers} with no % sign, left as it is.":
    "Elle contient {count:,} {count:nombre sans signe %, laissé tel quel|nombres sans signe %, laissés tels quels}.",
  "has durations such as 3:45, read as hours and minutes.":
    "contient des durées comme 3:45, lues en heures et minutes.",
  "numbers": "des nombres",
  "dates": "des dates",
  "times": "des heures",
  "true or false": "des valeurs vrai ou faux",
  "is text: {count:,} of its cells are {kind}, but not {example}.":
    "est du texte : {count:,} de ses cellules sont {kind}, mais pas {example}.",
  "is in {unit}.": "est en {unit}.",
  "has {count:,} {count:cell|cells} such as {example!r}, read as NULL.":
    "contient {count:,} {count:cellule|cellules} du genre de {example!r}, {count:lue|lues} comme NULL.",
  "holds {kind}, but for {count:,} {count:cell|cells} such as {example}, read as NULL and so left out of sums. The column {column} has every cell as written.":
    "contient {kind}, sauf {count:,} {count:cellule|cellules} comme {example}, {count:lue|lues} comme NULL et donc hors des sommes. La colonne {column} garde chaque cellule telle qu’elle est écrite.",
  "mixes currencies or units ({units}), which were not converted: group a sum by {column}.":
    "mêle des devises ou des unités ({units}), qui n’ont pas été converties : groupez les sommes par {column}.",
  "{text!r} on line {line}": "{text!r} à la ligne {line}",
  "No header was found, so every row is data.":
    "Aucun en-tête n’a été trouvé : chaque rangée est une donnée.",
  "Only the first {kept} of its {count:,} columns were read.":
    "Seules les {kept} premières de ses {count:,} colonnes ont été lues.",
  "It ends on line {line}. The rows below have another header, and another table.":
    "Elle se termine à la ligne {line}. Les rangées suivantes ont un autre en-tête, et forment une autre table.",
  "{file} is a copy of {first}, and both are counted.":
    "{file} est une copie de {first}, et les deux sont comptés.",
  "{name}: {count:,} {count:record|records}": "{name} : {count:,} {count:enregistrement|enregistrements}",
  "{records} of {count:,} files.": "{records} de {count:,} fichiers.",
  "{records}, on lines {first} to {last}.": "{records}, aux lignes {first} à {last}.",
  "{count:,} {count:total is|totals are} in {totals}.":
    "{count:,} {count:total se trouve|totaux se trouvent} dans {totals}.",
  "The file's own total agrees.": "Le total du fichier concorde.",
  "The file's own total is not their sum.": "Le total du fichier n’est pas leur somme.",
  "{count:,} {count:heading or note was|headings or notes were} left out.":
    "{count:,} {count:titre ou note a été écarté|titres ou notes ont été écartés}.",

  // text
  "{names} and {count:,} {count:other|others}": "{names} et {count:,} {count:autre|autres}",

  // tools
  "It came after this run's first call, so it was not searched. It awaits the next run: attach it there.":
    "Arrivé après le premier appel de cette exécution, il n’a pas été parcouru. Joignez-le à la suivante.",
  "Some context was left out.": "Une partie du contexte a été omise.",
  "A newer version came after this run's first call. Only the earlier one was searched, until the next run.":
    "Une version plus récente est arrivée après le premier appel. Seule l’ancienne est parcourue, jusqu’à la prochaine exécution.",
  "Only the builder of this agent can lift the cut.":
    "Seule la personne qui a conçu cet agent peut lever la troncature.",
  "Call again with whole_files true to read the rest.": "Le modèle peut lire le reste avec whole_files.",
  "Build leftovers and lock files were skipped: {count:,}.":
    "Résidus de compilation et fichiers de verrouillage ignorés : {count:,}.",
  "{count:,} files hold no text.": "{count:,} fichiers ne contiennent aucun texte.",
  "view_page shows them.": "view_page permet de les voir.",
  "{count:,} {count:file|files}": "{count:,} {count:fichier|fichiers}",
  "{count:,} more {count:file|files}": "{count:,} {count:autre fichier|autres fichiers}",
  "{what} ({count:,} pages are left)": "{what} (il reste {count:,} pages)",
  "{what}: {names}.": "{what} : {names}.",
  "{files} {count:was|were} only partly read": "{files} {count:n’a été lu|n’ont été lus} qu’en partie",
  "{files} {count:was|were} skipped": "{files} {count:a été ignoré|ont été ignorés}",
  "{files} could not be read, in whole or in part":
    "Lecture impossible, en tout ou en partie, pour {files}",
  "{files} {count:needs|need} a password": "{files} {count:demande|demandent} un mot de passe",
  "{files} {count:has|have} scans or pictures that were not read":
    "{files} {count:contient|contiennent} des pages numérisées ou des images qui n’ont pas été lues",
  "{files} {count:was|were} read in a guessed encoding":
    "{files} {count:a été lu|ont été lus} dans un encodage deviné",
  "{files} {count:awaits|await} the next run": "{files} {count:attend|attendent} la prochaine exécution",
  "Long cells were cut, and end in an ellipsis: see substring().":
    "Les cellules longues sont tronquées, et se terminent par des points de suspension : voir substring().",
  "Only {count:,} of {total:,} rows fit. Aggregate, select fewer columns, or go on with ORDER BY and OFFSET.":
    "Seules {count:,} rangées sur {total:,} tiennent dans la réponse. Agrégez, choisissez moins de colonnes, ou poursuivez avec ORDER BY et OFFSET.",
  "{count:,} more columns: DESCRIBE {name}.": "{count:,} autres colonnes : DESCRIBE {name}.",
  "{count:,} tables are not described: give file to list fewer.":
    "{count:,} tables ne sont pas décrites : indiquez file pour en lister moins.",
  "{count:,} are not even named.": "{count:,} ne sont même pas nommées.",
  "The table {name} is partial, as not all was read: counts and sums may be too low.":
    "La table {name} est partielle, car tout n’a pas été lu : les décomptes et les sommes peuvent être trop bas.",
  "{count:,} more notices: query fewer columns to see them.":
    "{count:,} autres avis : interrogez moins de colonnes pour les voir.",
  "Only the first {most} of the {count:,} alternatives were searched.":
    "Seules les {most} premières des {count:,} autres formulations ont été cherchées.",
  "{found:,} files have a hit and {without:,} have none.":
    "Fichiers avec un résultat : {found:,} ; sans résultat : {without:,}.",
  "{count:,} more {count:has|have} none before the cut.":
    "{count:,} {count:autre n’en a|autres n’en ont} aucun avant la troncature.",
  "Not all could be named: take them in groups with file.":
    "Tous n’ont pas pu être nommés : prenez-les par groupes avec file.",
  "The query is not repeated in full.": "La requête n’est pas répétée en entier.",
  "Some context and the last hits were left out. Go on from next_offset.":
    "Une partie du contexte et les derniers résultats ont été omis. Poursuivez à partir de next_offset.",
  "Some context was left out. Lower top_k to see more around each hit.":
    "Une partie du contexte a été omise. Réduisez top_k pour en voir plus autour de chaque résultat.",
  "A reply holds {budget:,} characters.": "Une réponse contient au plus {budget:,} caractères.",

  // http
  "It came after this run's first call, so the run does not search it. Attach it to the next run.":
    "Arrivé après le premier appel de cette exécution, il n’y est pas parcouru. Joignez-le à la suivante.",

  // store
  "Its stored copy is missing or damaged. Upload the file again.":
    "Sa copie stockée est absente ou endommagée. Renvoyez le fichier.",
};
