// French: notices, errors and remedies.

import { bytes, count, number, quotes } from "./units.js";

export default {
  original: "Détail technique (en anglais)",
  notices: {
    lift: "Lire les fichiers en entier",
    count: (notices) => `${number(notices)} avis sur l’étendue de la recherche`,
    firstPages: (read, total) =>
      `La recherche ne couvre que ${read > 1 ? `les ${number(read)} premières pages` : "la première page"} sur ${number(total)}.`,
    firstLines: (lines) =>
      `La recherche ne couvre que ${lines > 1 ? `les ${number(lines)} premières lignes` : "le début"}.`,
    codes: {
      truncated: "La recherche n’a couvert qu’une partie du texte.",
      skipped: "Ignoré, en tout ou en partie : contenu vide, format non pris en charge ou limite dépassée.",
      unreadable: "Illisible, en tout ou en partie. Il est peut-être endommagé : exportez-le de nouveau.",
      needs_password: "Protégé par un mot de passe. Envoyez une copie déverrouillée.",
      needs_ocr:
        "Des pages numérisées ou des images n’ont pas été converties en texte. Il manque peut-être l’OCR au serveur.",
      encoding_guessed: "L’encodage a été deviné. Si les accents sont faux, envoyez une copie en UTF-8.",
      added_after_start: "Ajouté après le début de l’exécution : il attend la suivante.",
      left_out: "Certains fichiers d’un dossier ont été écartés.",
      ignored_argument: "Une option a été ignorée.",
      conversation_expired: "La conversation a expiré, et ses anciens fichiers avec elle.",
      still_reading: "Encore en cours de lecture, donc pas encore couvert par la recherche.",
      ambiguous_values: "Certaines valeurs se lisent de deux façons, comme un jour et un mois.",
      misfit_values: "Certaines valeurs ne correspondent pas au type de leur colonne.",
      total_row: "Une rangée de totaux a été séparée des données.",
      table_layout: "La structure du tableau a été devinée.",
      reply_shortened: "La réponse a été raccourcie pour tenir dans le contexte d’un modèle.",
    },
    other: "Le serveur a une remarque.",
    subject: (names, total) =>
      names.join(", ") + (total > names.length ? ` et ${count(total - names.length, "autre")}` : ""),
  },
  remedies: {
    extra: (name) =>
      `Il manque au serveur l’extra « ${name} ». Installez-le dans l’environnement du serveur, puis redémarrez-le.`,
    inCheckout:
      "Lancez ceci dans le clone ; après make serve, le pip de cet environnement est .venv/bin/pip.",
    tables: "La personne qui administre le serveur peut le redémarrer avec :",
    environment: "Environnement du serveur",
  },
  ocr: {
    label: "texte reconnu (OCR)",
    help: "Reconnu dans une image : des erreurs de lecture sont possibles",
  },
  hidden: { label: "Texte masqué", help: "Une personne qui ouvre le fichier ne voit pas ce texte" },
  gone: {
    file: "Un fichier a été supprimé ailleurs. Il est signalé dans la liste.",
    tool: "Cet outil n’existe plus.",
  },
  limits: {
    max_file_bytes: (limit) => `Un fichier ne peut dépasser ${bytes(limit)} (max_file_bytes).`,
    max_upload_bytes: (limit) => `Un envoi ne peut dépasser ${bytes(limit)} (max_upload_bytes).`,
    max_query_characters: (limit) =>
      `Raccourcissez le texte : la limite est de ${count(limit, "caractère")} (max_query_characters).`,
    max_run_files: (limit) => `Une exécution compte au plus ${count(limit, "fichier")} (max_run_files).`,
    max_run_text_bytes: (limit) =>
      `Ces fichiers dépassent les ${bytes(limit)} de texte qu’accepte une exécution (max_run_text_bytes).`,
  },
  refused: (labels) => `Le serveur a refusé la valeur de ${quotes(labels)}.`,
  errors: {
    offline: "Le serveur est injoignable. Vérifiez la connexion, puis réessayez.",
    bad_reply: "La réponse ne vient pas d’un serveur File Search.",
    unauthorized: "La clé d’API a été refusée.",
    forbidden: "Le serveur a refusé cette requête.",
    not_found: "Cet outil ou ce fichier n’existe plus.",
    unknown_file: "Ce fichier ne fait pas partie de l’exécution.",
    limit_exceeded: "Une limite du serveur est dépassée.",
    quota_exceeded: "Votre espace est plein. Supprimez des fichiers dans « Déjà envoyés ».",
    storage_full: "Le disque du serveur est plein.",
    storage_unavailable: "Le serveur n’atteint pas son stockage. Réessayez dans un instant.",
    busy: "Le serveur est occupé. Réessayez dans un instant.",
    too_many_requests: "Trop de requêtes. Réessayez dans un instant.",
    invalid_request: "Le serveur a refusé une valeur.",
    invalid_arguments: "Le serveur a refusé une valeur.",
    model_error: "Le modèle n’a pas répondu.",
    other: "Une erreur s’est produite.",
    conflict: "Une modification a eu lieu ailleurs. Réessayez.",
    run_expired: "L’essai a expiré. Réessayez.",
    no_files:
      "Il n’y a encore aucun fichier où chercher. Épinglez un fichier à l’outil, ou ajoutez un fichier d’essai.",
    file_changed: "Le fichier a été déplacé ou modifié sur votre disque. Ajoutez-le de nouveau.",
    file_damaged: "La copie stockée est absente ou endommagée. Renvoyez le fichier.",
    request_timeout: "La requête a mis trop de temps à arriver.",
    invalid_file: "Le serveur a refusé ce fichier ou ses métadonnées.",
    tables_disabled: "Le SQL est désactivé sur ce serveur.",
    missing_extra: "Il manque un paquet au serveur pour cela.",
    internal_error: "Le serveur a rencontré une erreur. Son journal en donne la cause.",
  },
};
