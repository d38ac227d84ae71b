"""Everyday words of English and French, without accents, and endings that only one of the two has.

A query word that the files lack is taken for a typo, unless it is known here to be a word in its own right:
`June` is no misspelling of `jeune`, nor `wage` of `page`. A listed word also stands for its regular forms.
"""

import re

from file_search.search.language.languages import ENGLISH, FRENCH, Language

_ENGLISH = """
january february march april may june july august september october november december monday tuesday
wednesday thursday friday saturday sunday day week month year hour minute time date deadline delay term
period today daily weekly monthly annual early late night morning spring summer autumn winter holiday
leave vacation sick illness health injury death birth child children parent mother father family spouse
marriage wife husband people person woman women man men baby age work worker job staff employee employer
employment manager boss team hire fire dismiss dismissal resign resignation retire retirement pension
salary wage pay payment bonus raise overtime break rest shift trial notice training travel trip meal
expense cost price fee rate tax income profit loss debt loan bank cash money fund budget amount total
invoice bill refund discount deposit rent lease tenant landlord owner buyer seller sale sell buy sold
purchase order offer quote supplier vendor customer company business firm market share stock asset value
revenue growth risk insurance claim damage penalty fine fraud theft court judge law legal lawyer rule
right duty breach dispute party contract agreement amendment renewal renew cancel cancellation terminate
termination liability warranty guarantee consent approval signature policy privacy secret safety security
data file record report letter mail email phone call message address name number list form copy page
title chapter summary example question answer problem issue error mistake change update delete remove
account user password access network computer software device screen office home house building room
floor door land city town country state street road car train plane ship delivery shipping store shop
product goods food water power energy weather school student teacher doctor hospital meeting member board
president director government vote war army church king queen history language book music film game
start begin end stop finish open close send receive give take keep hold find lose need want help show
tell know read write live move stay return increase decrease reduce allow require provide include apply
use make build grow fall rise win plan check review test size length weight height level limit part
half first last next new old young long short high low large small big good bad best free full empty
fast slow safe main real true false public private foreign remote heavy light hard easy cheap reason
cause result effect purpose goal place area side line point case kind way life world thing word benefit
allowance compensation severance probation maternity union strike harassment discrimination apprentice
"""
_FRENCH = """
janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre lundi mardi mercredi
jeudi vendredi samedi dimanche jour journee semaine mois annee heure temps delai duree periode annuel
mensuel nuit matin soir printemps automne hiver conge vacances maladie malade sante deces mort naissance
enfant mere pere famille conjoint mariage femme mari homme personne gens jeune travail travaux emploi
salarie employe employeur patron cadre equipe embauche licenciement demission retraite salaire paie
paiement prime hausse baisse pause repos essai preavis formation voyage repas frais depense cout prix
tarif taux impot taxe revenu benefice perte dette pret banque argent fonds montant somme facture
remboursement remise loyer bail locataire bailleur proprietaire acheteur vendeur vente vendre achat
acheter commande offre devis fournisseur societe entreprise marche valeur chiffre affaire croissance
risque assurance sinistre dommage penalite amende fraude vol tribunal juge loi avocat regle droit devoir
litige partie contrat accord avenant renouvellement resiliation rupture responsabilite garantie
consentement politique securite donnee fichier dossier rapport lettre courrier courriel appel adresse nom
nombre numero liste formulaire copie titre chapitre exemple reponse probleme erreur faute changement
compte utilisateur acces reseau ordinateur logiciel ecran bureau maison immeuble salle etage porte terrain
ville pays etat rue voiture avion livraison magasin produit eau energie ecole eleve medecin hopital
reunion membre conseil directeur gouvernement guerre armee eglise roi reine histoire langue livre musique
jeu debut fin commencer finir ouvrir fermer envoyer recevoir donner prendre garder trouver perdre besoin
vouloir aide savoir lire ecrire vivre rester retour augmenter reduire permettre fournir taille longueur
poids hauteur niveau limite moitie premier dernier prochain nouveau ancien vieux haut bas grand petit bon
mauvais gratuit plein vide rapide lent vrai faux prive etranger lourd facile cher raison resultat effet
objet objectif lieu cote ligne cas vie monde chose mot indemnite syndicat greve harcelement apprenti
chomage teletravail gestion projet groupe systeme programme besoin demande recherche
"""
_WORDS = {ENGLISH: frozenset(_ENGLISH.split()), FRENCH: frozenset(_FRENCH.split())}
_LOOKS = {
    ENGLISH: re.compile(r"(?:ing|[lrtca]y|ness|ship|ght|[^i]ed|ful|ous|ow|[sc][hk])s?$"),
    FRENCH: re.compile(r"[àâçéèêîôùû]|oeu|(?:eau|aux|eur|eux|ique|aire|oire|ez)s?$"),
}


def is_everyday(language: Language, unaccented: str) -> bool:
    words = _WORDS.get(language, frozenset())
    endings = ("", "s", "d", "ed", "ing") if language is ENGLISH else ("", "s")
    return any(unaccented.removesuffix(ending) in words for ending in endings)


def looks_like(language: Language, spelling: str) -> bool:
    return _LOOKS[language].search(spelling) is not None
